#!/usr/bin/python3 -B
"""The stores as a team meets them: many jobs at once, kills, releases, merges and reviews."""

import json
import os
import signal
import subprocess
import time

from support.repos import RepoTest, main, rules, sizes

FOLDER = "{dir: baselines}"
BRANCH = "{branch: noworse-baselines}"


class StoreCase(RepoTest):
    def check(self, *flags, status, cwd=None):
        report = self.scratch / "report.json"
        self.call("noworse", "check", f"--report=json={report}", *flags, status=status, cwd=cwd)
        return json.loads(report.read_text())

    def keep(self, size, verb="record"):
        """Commits a measurement, and then what the store made of it, if that is in the tree."""
        commit = self.commit({"sizes.csv": sizes(size)})
        self.call("noworse", verb)
        return self.commit() if self.git("status", "--porcelain") else commit

    def start(self, *arguments, cwd):
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(
            ["noworse", *arguments], cwd=cwd, env=self.env, start_new_session=True, **output
        )


class PushTest(StoreCase):
    def setUp(self):
        super().setUp()
        self.commit({"noworse.yaml": rules(), "sizes.csv": sizes(100)})
        self.git("push", "-q", "origin", "main")
        self.git("config", "receive.denyNonFastForwards", "true", cwd=self.origin)

    def push_at_once(self, jobs):
        started = [self.start("record", "--push", *flags, cwd=cwd) for cwd, flags in jobs]
        outcomes = [(job.communicate()[1], job.returncode) for job in started]
        self.assertEqual(outcomes, [("", 0)] * len(jobs))

    def test_sixteen_clones_all_get_in(self):
        self.push_at_once([(self.checkout("main"), [f"--testbed=t{i}"]) for i in range(16)])
        self.assertEqual(len(self.records()), 16)

    def test_sixteen_jobs_in_one_clone_all_get_in(self):
        self.push_at_once([(self.dev, [f"--testbed=t{i}"]) for i in range(16)])
        self.assertEqual(len(self.records()), 16)

    def test_runs_of_one_commit_and_testbed_are_all_kept(self):
        clones = [self.checkout("main") for _ in range(5)]
        for i, clone in enumerate(clones):
            (clone / "sizes.csv").write_text(sizes(100 + i))
        self.push_at_once([(clone, []) for clone in clones])
        [path] = self.records()
        text = self.git("show", f"noworse-baselines:{path}", cwd=self.origin)
        self.assertEqual(text.count("@run"), 5)

    def test_a_kill_loses_nothing_that_was_stored(self):
        began = time.monotonic()
        self.call("noworse", "record", "--push")
        whole = time.monotonic() - began
        for tenth in range(10):
            stored = set(self.records())
            clone = self.checkout("main")
            job = self.start("record", "--push", f"--testbed=t{tenth}", cwd=clone)
            time.sleep(whole * tenth / 10)
            os.kill(job.pid, signal.SIGKILL)
            job.communicate()
            self.assertLessEqual(stored, set(self.records()))
            self.call("noworse", "record", "--push", f"--testbed=t{tenth}", cwd=clone)
        self.assertEqual(len(self.records()), 11)
        self.git("fsck", "--no-dangling", cwd=self.origin)
        self.check("--testbed=t5", status=0, cwd=self.checkout("main"))


class AncestryTest(StoreCase):
    def test_a_topic_branch_is_never_its_own_baseline(self):
        self.commit({"noworse.yaml": rules()})
        base = self.keep(100)
        self.git("switch", "-qc", "topic")
        for verb in ("record", "accept"):
            self.keep(150, verb)
            [source] = self.check("--base=main", status=1)["sources"]
            self.assertEqual((source["baseline_commit"], source["baseline_distance"]), (base, 0))
        self.assertIn("--waive", self.call("noworse", "accept"))
        text = self.call("noworse", "check", status=1)
        self.assertIn(base[:7], text)
        self.assertIn("the merge base with main", text)

    def test_a_branch_with_no_commit_of_its_own_writes_into_no_others_record(self):
        self.commit({"noworse.yaml": rules()})
        self.keep(100)
        for owner, topic in (("main", "topic"), ("topic", "stacked")):
            stored = self.git("rev-parse", "noworse-baselines")
            self.git("switch", "-qc", topic)
            (self.dev / "sizes.csv").write_text(sizes(150 + len(topic)))
            for verb in ("record", "accept"):
                self.assertIn(f"which is {owner}'s", self.call("noworse", verb, "--push", status=2))
            self.assertEqual(self.git("rev-parse", "noworse-baselines"), stored)
            self.keep(150)
            self.check("--base=main", status=1)

    def test_the_trunk_a_detached_head_and_a_published_branch_are_recorded(self):
        self.commit({"noworse.yaml": rules(), "sizes.csv": sizes(100), "code.c": ""})
        self.git("switch", "-qc", "release")
        self.git("push", "-q", "origin", "release")
        self.call("noworse", "record")
        for place in ("main", "--detach"):
            self.git("switch", "-q", place)
            (self.dev / "sizes.csv").write_text(sizes(101))
            self.assertNotIn("uncommitted", self.call("noworse", "record"))
        (self.dev / "code.c").write_text("edited")
        refusal = self.call("noworse", "record", env={"CI": ""}, status=2)
        self.assertIn("uncommitted changes to code.c", refusal)
        notice = self.call("noworse", "record", env={"CI": "true"})
        self.assertIn("uncommitted changes to code.c", notice)

    def test_a_source_newer_than_the_release_passes_with_a_notice(self):
        drift = "  - {id: drift, against: {tag: v*}, max_regression: 10%}\n"
        self.commit({"noworse.yaml": rules(FOLDER) + drift})
        self.keep(100, "accept")
        self.git("tag", "v1")
        more = rules(FOLDER, source="sizes.csv\n  later: sizes.csv") + drift
        self.commit({"noworse.yaml": more})
        self.check(status=2)  # Its own baseline is still needed.
        self.git("tag", "unmeasured")
        self.keep(100, "accept")
        self.assertIn("later: this source is newer", self.check(status=0)["notes"][0])
        self.keep(150, "accept")
        self.check(status=1)
        self.commit({"noworse.yaml": more.replace("v*", "unmeasured")})
        self.check(status=2)

    def test_a_moved_rules_file_keeps_its_baselines_and_is_not_trusted(self):
        for store, verb in ((BRANCH, "record"), (FOLDER, "accept")):
            self.git("switch", "-qC", "main")
            self.commit({f"{verb}/noworse.yaml": rules(store), f"{verb}/sizes.csv": sizes(100)})
            self.call("noworse", verb, f"--config={verb}/noworse.yaml")
            self.commit()
            self.git("switch", "-qC", "topic")
            self.git("mv", verb, f"{verb}2")
            self.commit({f"{verb}2/sizes.csv": sizes(150)})
            flags = [f"--config={verb}2/noworse.yaml", "--base=main"]
            [change] = self.check(*flags, status=1)["policy_changes"]
            self.assertEqual(change["kind"], "rules moved")
            self.assertIn(
                f"{verb}/noworse.yaml", self.check(*flags, "--trust=@base", status=2)["errors"][0]
            )
        self.call("noworse", "accept", flags[0])
        self.assertEqual(
            self.check(*flags, status=0)["policy_changes"][1]["kind"], "baseline worsened"
        )

    def test_a_distant_baseline_is_named_and_then_no_basis_for_a_verdict(self):
        self.commit({"noworse.yaml": rules("{branch: noworse-baselines, max_distance: 2}")})
        recorded = self.keep(100)
        for distance, status, verdict in ((1, 1, "fail"), (2, 1, "fail"), (3, 2, "error")):
            self.commit({"sizes.csv": sizes(150)})
            report = self.check("--base=main", status=status)
            self.assertEqual(report["verdict"], verdict)
            self.assertIn(f"{recorded[:7]}", report["alerts"][0])
            self.assertIn(f"{distance} commit", report["alerts"][0])

    def test_a_slow_drift_fails_against_the_last_release(self):
        for store, verb in ((BRANCH, "record"), (FOLDER, "accept")):
            drift = f"  - {{id: drift, against: {{tag: {verb}-*}}, max_regression: 10%}}\n"
            self.commit({"noworse.yaml": rules(store) + drift})
            for size in (50, 100):
                self.keep(size, verb)
                self.git("tag", "-a", "-m", "release", f"{verb}-{size}")
            for size, status in ((105, 0), (110, 0), (115, 1)):
                self.keep(size, verb)
                self.git("push", "-q", "--tags", "origin", "main", "noworse-baselines")
                report = self.check(status=status, cwd=self.checkout("main"))
            failed = [
                (f["rule"], f["baseline"]) for f in report["findings"] if f["status"] == "fail"
            ]
            self.assertEqual(failed, [("drift", 100)])


class UpkeepTest(StoreCase):
    def test_prune_takes_old_profiles_and_spares_releases(self):
        config = (
            f"version: 1\nbaselines: {BRANCH}\nsources: {{cpu: cpu.folded, sizes: sizes.csv}}\n"
        )
        self.commit({"noworse.yaml": config, "cpu.folded": "main;a 500\nmain;b 500\n"})
        commits = [self.keep(100) for _ in range(5)]
        self.git("tag", "v1", commits[1])
        said = self.call("noworse", "prune", "--keep=2", "--push")
        self.assertIn("Removed 2 old records of cpu from branch ", said)
        kept = [commit for commit in commits if f"cpu@/{commit[:2]}/{commit}.txt" in self.records()]
        self.assertEqual(kept, [commits[1], *commits[3:]])
        self.assertEqual(len(self.records()), 3 + 5)

    def test_record_refuses_a_gated_value_that_is_no_number(self):
        table = "name,size,calls\nparse,{},{}\nprint,50,1\nscan,5,1\n"
        for store in (BRANCH, FOLDER):
            self.commit({"noworse.yaml": rules(store), "sizes.csv": table.format(100, "nan")})
            self.call("noworse", "record")
            for bad in ("nan", "inf", "n/a"):
                self.commit({"sizes.csv": table.format(bad, 1)})
                self.assertIn("sizes.csv:2", self.call("noworse", "record", status=2))
            self.commit({"sizes.csv": table.format(150, 1)})
            self.check(status=1)

    def test_an_imported_history_judges_the_tools_own_files(self):
        def results(time):
            run = {"name": "BM_a", "iterations": 9, "real_time": time, "cpu_time": time}
            return json.dumps({"context": {}, "benchmarks": [{**run, "time_unit": "ns"}]})

        def entry(commit, value):
            benches = [{"name": "BM_a", "value": value, "unit": "ns/iter"}]
            return {"commit": {"id": commit}, "date": 1, "tool": "googlecpp", "benches": benches}

        entries = [entry(self.commit(), value) for value in (100, 101, 99, 100, 102, 100)]
        data = self.scratch / "data.js"
        data.write_text(f"window.BENCHMARK_DATA = {json.dumps({'entries': {'Suite': entries}})}")
        for store in (BRANCH, FOLDER):
            config = rules(store, "bench.json").replace("metric: size", "metric: time")
            (self.dev / "noworse.yaml").write_text(config)
            for count in (6, 0):
                self.assertIn(f"{count} of 6", self.call("noworse", "record", "--import", data))
            for now, status in ((103, 0), (150, 1)):
                (self.dev / "bench.json").write_text(results(now))
                self.assertEqual(self.check(status=status)["sources"][0]["baseline_runs"], 6)


class ReviewTest(StoreCase):
    def setUp(self):
        super().setUp()
        self.commit({"noworse.yaml": rules(FOLDER)})
        self.keep(100, "accept")
        self.git("switch", "-qc", "topic")

    def eased(self, *flags, status=0):
        changes = self.check("--base=main", *flags, status=status)["policy_changes"]
        return [(each["kind"], each["before"], each["after"]) for each in changes]

    def test_a_raised_limit_is_listed_with_both_values(self):
        self.commit({"noworse.yaml": rules(FOLDER, limit="90%"), "sizes.csv": sizes(150)})
        [(kind, before, after)] = self.eased()
        self.assertEqual(kind, "rule loosened")
        self.assertIn("10%", before)
        self.assertIn("90%", after)
        self.check("--trust=main", status=1)

    def test_a_removed_rule_and_an_added_waiver_are_listed(self):
        waiver = "waivers: [{rule: no-growth, reason: trust me}]\n"
        for config, kind in (
            (rules(FOLDER) + waiver, "waiver added"),
            (rules(FOLDER).replace("max_regression: 10%", "max: 999"), "rule loosened"),
            (
                rules(FOLDER).replace("no-growth, metric: size, max_regression: 10%", "x, min: 1"),
                "rule removed",
            ),
        ):
            self.commit({"noworse.yaml": config, "sizes.csv": sizes(150)})
            self.assertEqual([each[0] for each in self.eased()], [kind])
            self.check("--trust=main", status=1)

    def test_a_worsened_baseline_is_listed_and_a_better_one_is_not(self):
        for size, expected in ((90, []), (101, [("baseline worsened", "100", "101")])):
            self.keep(size, "accept")
            self.assertEqual(self.eased(), expected)

    def test_a_series_dropped_or_let_in_past_a_ratchet_is_listed(self):
        self.git("switch", "-q", "main")
        self.commit({"noworse.yaml": rules(FOLDER) + "  - {id: small, max: 80, ratchet: true}\n"})
        for table, expected in (
            (sizes(100) + "tiny,1\n", []),
            (sizes(100) + "huge,900\n", [("baseline added past a limit", "none", "900")]),
            ("name,size\nparse,100\n", [("baseline removed", "50", "none")]),
        ):
            (self.dev / "sizes.csv").write_text(table)
            self.call("noworse", "accept", "--force")
            self.assertEqual(self.eased(), expected)

    def test_a_baseline_swapped_for_another_kind_is_listed(self):
        self.commit({"sizes.csv": "name,size\nparse,150 ms\nprint,50 ms\n"})
        self.call("noworse", "accept", "--force")
        self.assertIn("baseline replaced", [each[0] for each in self.eased()])

    def test_noise_widened_to_hide_a_regression_is_listed(self):
        def measure(*times):
            lines = "".join(f"BenchmarkF-8 1000 {time} ns/op\n" for time in times)
            self.commit({"bench.txt": lines + "PASS\n"})

        self.git("switch", "-q", "main")
        config = rules(FOLDER, "bench.txt").replace("metric: size", "metric: time")
        self.commit({"noworse.yaml": config})
        measure(99, 100, 100, 100, 100, 101)
        self.call("noworse", "accept", "--force")
        self.commit()
        for verb, runs in (
            ("record", [[level] * 6 for level in (60, 200, 90)]),
            ("accept", [[20, 60, 100, 100, 300, 900]]),
        ):
            self.git("switch", "-qC", "topic", "main")
            for times in runs:
                measure(*times)
                self.call("noworse", verb)
            measure(99, 100, 100, 100, 100, 101)
            self.assertEqual(self.eased(), [])
            measure(149, 150, 150, 150, 150, 151)
            self.assertEqual([each[0] for each in self.eased()], ["baseline eased"])

    def test_a_deleted_baseline_is_an_error(self):
        self.git("rm", "-rq", "baselines")
        self.check("--base=main", status=2)

    def test_rules_that_did_not_load_at_the_base_are_said_to_be_replaced(self):
        self.git("switch", "-q", "main")
        self.commit({"noworse.yaml": "version: [\n"})
        (self.dev / "noworse.yaml").write_text(rules(FOLDER))
        self.assertEqual([each[0] for each in self.eased()], ["rules replaced"])
        self.check("--trust=main", status=2)

    def test_a_waiver_on_the_command_line_holds_under_trust(self):
        self.keep(150, "accept")
        flags = ["--trust=main", "--reason=validates now"]
        self.check(*flags, "--waive=no-growth:print", status=1)
        finding = self.check(*flags, "--waive=no-growth:pa*", status=0)["findings"][0]
        self.assertEqual((finding["status"], finding["name"]), ("waived", "parse"))
        self.assertIn("validates now", self.call("noworse", "check", *flags, "--waive=no-growth"))

    def test_accepts_of_neighbours_merge_and_accept_mends_a_conflict(self):
        def accept_on(branch, table):
            self.git("switch", "-qC", branch, "main")
            (self.dev / "sizes.csv").write_text(table)
            self.call("noworse", "accept")
            self.git("restore", "sizes.csv")
            self.commit()

        accept_on("one", sizes(150))
        accept_on("other", sizes(170))
        accept_on("neighbour", sizes(100).replace("50", "70"))
        self.git("merge", "-q", "one", "-m", "merge")
        (self.dev / "sizes.csv").write_text(sizes(150).replace(",50", ",70"))
        self.check(status=0)
        self.git("merge", "-q", "other", "-m", "merge", status=1)
        self.assertIn("merge conflict", self.check(status=2)["errors"][0])
        self.call("noworse", "accept")
        self.check(status=0)


class NothingLostTest(RepoTest):
    def write(self, name, rows, size):
        (self.dev / name).write_text("name,size\n" + "".join(f"f{i},{size}\n" for i in range(rows)))

    def start(self, baselines="{dir: baselines}", source="sizes.csv"):
        self.write("sizes.csv", 3000, 5)
        self.commit({"noworse.yaml": rules(baselines, source)})

    def test_accepts_at_once_are_all_kept(self):
        self.start()
        self.call("noworse", "accept")
        self.write("sizes.csv", 3000, 4)
        self.call("sh", "-ec", "for i in 0 1 2 3 4 5; do noworse accept --match f$i & done; wait")
        self.write("sizes.csv", 3000, 5)
        self.assertIn("6 failures", self.call("noworse", "check", status=1))

    def test_a_write_that_fails_says_what_was_written_before_it(self):
        self.write("small.csv", 1, 5)
        self.start(source="small.csv\n  large: sizes.csv")
        output = self.call("sh", "-c", "ulimit -f 8; noworse accept", status=2)
        self.assertRegex(output, r'(?s)stopped at source "large".*sizes: accepted 1 series')

    def test_only_the_newest_record_must_be_whole(self):
        self.start()
        for _ in range(3):
            self.call("noworse", "record")
        oldest, _, newest = sorted((self.dev / "baselines/sizes.history").iterdir())
        oldest.write_text(oldest.read_text()[:40])
        for verb in ("check", "history", "backtest"):
            self.assertIn(
                f"left out of the history: baselines/sizes.history/{oldest.name}",
                self.call("noworse", verb),
            )
        newest.write_text(newest.read_text()[:40])
        self.call("noworse", "check", status=2)

    def test_a_baseline_of_a_later_format_is_not_replaced(self):
        self.start()
        self.commit({"baselines/sizes.txt": "noworse baseline 99\n"})
        for flags in ([], ["--force"]):
            self.assertIn("upgrade noworse", self.call("noworse", "accept", *flags, status=2))
        self.assertEqual(self.git("status", "--porcelain"), "")


if __name__ == "__main__":
    main()
