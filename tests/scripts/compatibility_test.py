#!/usr/bin/python3 -B
"""Baselines that an earlier release wrote open whole, in both stores.

The rules set `noise: none` and only JSON is read, so neither wording nor the noise method matters.
"""

import json
import shutil
import subprocess

from support.repos import ROOT, RepoTest, main

FIXTURES = ROOT / "tests/data/format-1"
RULES = """
version: 1
baselines: %s
sources: {code: code.csv, bench: bench.txt, cpu: cpu.folded, ir: ir.callgrind}
rules:
  - {id: levels, max_regression: 10%%, noise: none}
  - {id: costs, source: [cpu, ir], metric: '*_cost', max_regression: 10%%, noise: none}
"""

# Each record of the benchmarks, oldest first: its commit, and the samples of each one's time.
RECORDS = [
    ("04e290532a", {"Parse": [198.5, 200, 202.25], "Emit": [49, 50, 51]}),
    ("c71688b6cb", {"Parse": [200.5, 202, 204.25], "Emit": [50, 51, 52]}),
    ("51d5e23776", {"Parse": [199.5, 201, 203.25], "Emit": [48, 49, 50]}),
    ("164cf0c95d", {"Parse": [201.5, 203, 205.25], "Emit": [51, 52, 53]}),
]
COMMITS = [commit for commit, _ in RECORDS]
HISTORY = {
    ("Parse", "time"): [200, 202, 201, 203],
    ("Parse", "allocs_per_op"): [4, 4, 4, 4],
    ("Emit", "time"): [50, 51, 49, 52],
    ("Emit", "allocs_per_op"): [2, 2, 2, 2],
}

# By source, group and name.
VALUES = {
    ("code", "src/read.c", "parse"): {"complexity": 12, "size": 2048},
    ("code", "src/flags.c", "parse"): {"complexity": 3, "size": 96},
    ("code", "src/write.c", "emit"): {"complexity": 7, "size": 640},
    ("bench", "app", "Parse"): {"time": 203, "allocs_per_op": 4},
    ("bench", "app", "Emit"): {"time": 52, "allocs_per_op": 2},
    ("cpu", "", "main"): {"self": 5, "total": 100, "self_cost": 400, "total_cost": 8000},
    ("cpu", "", "parse"): {"self": 20, "total": 50, "self_cost": 1600, "total_cost": 4000},
    ("cpu", "", "emit"): {"self": 35, "total": 45, "self_cost": 2800, "total_cost": 3600},
    ("cpu", "", "copy"): {"self": 40, "total": 40, "self_cost": 3200, "total_cost": 3200},
    ("ir", "", "main"): {"self": 10, "total": 100, "self_cost": 1000, "total_cost": 10000},
    ("ir", "", "parse"): {"self": 30, "total": 70, "self_cost": 3000, "total_cost": 7000},
    ("ir", "", "emit"): {"self": 20, "total": 20, "self_cost": 2000, "total_cost": 2000},
    ("ir", "", "lex"): {"self": 40, "total": 40, "self_cost": 4000, "total_cost": 4000},
}
ARM_VALUES = {
    ("code", "src/read.c", "parse"): {"complexity": 12, "size": 3072},
    ("code", "src/flags.c", "parse"): {"complexity": 3, "size": 128},
    ("code", "src/write.c", "emit"): {"complexity": 7, "size": 704},
}


def baselines(report):
    values = {}
    for finding in report["findings"]:
        row = values.setdefault((finding["source"], finding["group"], finding["name"]), {})
        row[finding["metric"]] = finding["baseline"]
    return values


def baseline_paths(profile):
    """Each call path of a profile's tree, with its share in the baseline."""
    shares, path = {}, []
    for frame in profile["tree"]:
        path[frame["depth"] :] = [frame["name"]]
        shares[";".join(path)] = frame["baseline"]
    return shares


class EitherStore:
    """What holds for both stores. A subclass gives `SETTING`, `install` and `rewind_to`."""

    def setUp(self):
        super().setUp()
        self.git("remote", "remove", "origin")
        self.import_stream("main.fast-import")
        shutil.copytree(FIXTURES / "inputs", self.dev, dirs_exist_ok=True)
        (self.dev / "noworse.yaml").write_text(RULES % self.SETTING)
        self.install()

    def import_stream(self, name):
        command, stream = ["git", "fast-import", "--quiet"], (FIXTURES / name).read_bytes()
        subprocess.run(command, input=stream, cwd=self.dev, env=self.env, check=True)

    def report(self, *arguments, status=0):
        path = self.scratch / "report.json"
        self.call("noworse", *arguments, "--all", f"--report=json={path}", status=status)
        return json.loads(path.read_text())

    def edit(self, name, old, new):
        text = (self.dev / name).read_text()
        self.assertIn(old, text)
        (self.dev / name).write_text(text.replace(old, new))

    def failure(self, source, name, metric):
        findings = self.report("check", "--source", source, status=1)["findings"]
        [finding] = [f for f in findings if (f["name"], f["metric"]) == (name, metric)]
        self.assertEqual(finding["status"], "fail")
        return finding

    def baseline_samples(self):
        findings = self.report("check", "--source=bench")["findings"]
        return {f["name"]: set(f["baseline_samples"]) for f in findings if f["metric"] == "time"}

    def assert_history(self, commits, values):
        series = self.report("history", "--source=bench")["series"]
        found = {(s["name"], s["metric"]): [p["value"] for p in s["points"]] for s in series}
        self.assertEqual(found, values)
        for each in series:
            self.assertEqual([point["label"][:10] for point in each["points"]], commits)

    def test_unchanged_inputs_pass(self):
        report = self.report("check")
        self.assertEqual(report["verdict"], "pass")
        self.assertEqual({finding["change"] for finding in report["findings"]}, {"unchanged"})

    def test_every_value_is_seen(self):
        self.assertEqual(baselines(self.report("check")), VALUES)

    def test_a_testbed_keeps_its_own_values(self):
        report = self.report("check", "--source=code", "--testbed=arm")
        self.assertEqual(baselines(report), ARM_VALUES)

    def test_every_sample_of_every_record_is_seen(self):
        for commit, samples in reversed(RECORDS):
            self.rewind_to(commit)
            seen = self.baseline_samples()
            for name, stored in samples.items():
                self.assertLessEqual(set(stored), seen[name], f"{name} at {commit}")

    def test_every_call_path_is_seen(self):
        profiles = {each["name"]: each["profiles"] for each in self.report("check")["sources"]}
        [cpu], [ir] = profiles["cpu"], profiles["ir"]
        self.assertEqual(cpu["baseline_samples"], 8000)
        self.assertEqual(
            baseline_paths(cpu),
            {
                "main": 100,
                "main;parse": 50,
                "main;parse;copy": 30,
                "main;emit": 45,
                "main;emit;copy": 10,
            },
        )
        self.assertEqual(
            baseline_paths(ir),
            {"main": 100, "main;parse": 70, "main;parse;lex": 40, "main;emit": 20},
        )

    def test_a_grown_function_fails(self):
        self.edit("code.csv", "src/flags.c,3,", "src/flags.c,9,")
        findings = self.report("check", status=1)["findings"]
        failed = [
            (f["group"], f["baseline"], f["value"]) for f in findings if f["status"] == "fail"
        ]
        self.assertEqual(failed, [("src/flags.c", 3, 9)])

    def test_a_slower_benchmark_fails(self):
        self.edit("bench.txt", " 1000 20", " 1000 40")
        finding = self.failure("bench", "Parse", "time")
        self.assertEqual((finding["baseline"], finding["value"]), (203, 403))

    def test_folded_stacks_blame_the_path_that_gained(self):
        # The other path to `copy` is still the larger, so only the stored tree tells which grew.
        self.edit("cpu.folded", "main;emit;copy 800", "main;emit;copy 2200")
        self.assertEqual(self.failure("cpu", "copy", "self")["path"], ["main", "emit", "copy"])

    def test_callgrind_blames_the_path_that_gained(self):
        for old, new in ((" 4000", " 8000"), (" 7000", " 11000"), (" 10000", " 14000")):
            self.edit("ir.callgrind", old, new)
        finding = self.failure("ir", "lex", "self_cost")
        self.assertEqual((finding["baseline"], finding["value"]), (4000, 8000))
        self.assertEqual(finding["path"], ["main", "parse", "lex"])

    def test_history_lists_every_record(self):
        self.assert_history(COMMITS, HISTORY)

    def test_a_further_record_keeps_the_old_ones(self):
        commit = self.commit()
        self.edit("bench.txt", " 1000 20", " 1000 21")
        self.call("noworse", "record", "--source=bench")
        longer = {key: [*values, values[-1]] for key, values in HISTORY.items()}
        longer["Parse", "time"][-1] = 213
        self.assert_history([*COMMITS, commit[:10]], longer)
        others = {key: values for key, values in VALUES.items() if key[0] != "bench"}
        report = self.report("check", "--source=code", "--source=cpu", "--source=ir")
        self.assertEqual(baselines(report), others)


class FolderTest(EitherStore, RepoTest):
    SETTING = "{dir: baselines}"

    def install(self):
        shutil.copytree(FIXTURES / "folder", self.dev / "baselines")

    def rewind_to(self, commit):
        """Without an accepted baseline, the newest record that is left takes its place."""
        (self.dev / "baselines/bench.txt").unlink(missing_ok=True)
        records = sorted((self.dev / "baselines/bench.history").iterdir())
        for record in records[COMMITS.index(commit) + 1 :]:
            record.unlink()

    def test_the_samples_of_the_accepted_baseline_are_seen(self):
        shutil.rmtree(self.dev / "baselines/bench.history")
        expected = {"Parse": {201.5, 203, 205.25}, "Emit": {51, 52, 53}}
        self.assertEqual(self.baseline_samples(), expected)


class BranchTest(EitherStore, RepoTest):
    SETTING = "{branch: noworse-baselines}"

    def install(self):
        self.import_stream("branch.fast-import")

    def rewind_to(self, commit):
        self.git("reset", "-q", commit)

    def test_an_accepted_record_starts_a_new_level(self):
        self.rewind_to(COMMITS[2])
        expected = {"Parse": {199.5, 201, 203.25}, "Emit": {48, 49, 50}}
        self.assertEqual(self.baseline_samples(), expected)


if __name__ == "__main__":
    main()
