#!/usr/bin/python3
"""Every harness passes the same cases with its real tool. The tool's own report is the answer.

Each has a small project in tests/conformance/, in a folder that is named after the harness. Its two
benchmarks call Work(), whose loop runs 1000 times for each unit of size. The cases edit that
"1000". The second benchmark has ten times the size of the first. Both print lines that could be
taken for the tool's own. A subclass of Conformance gives the attributes and own_times().
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

NOWORSE = str(Path(sys.argv.pop(1)).resolve())
PROJECTS = Path(__file__).resolve().parents[1] / "conformance"
HAS_VALGRIND = bool(shutil.which("valgrind"))


class Conformance:
    harness: str
    tool: str  # The cases skip without this program.
    setup: str
    command: str
    work: str  # The file that holds Work().

    def own_times(self):
        """Each benchmark's best nanoseconds, smaller first, when the tool is left to itself."""
        raise NotImplementedError

    def setUp(self):
        if not shutil.which(self.tool):
            self.skipTest(f"{self.tool} is not installed")
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "project"
        shutil.copytree(PROJECTS / self.harness, self.folder)
        (self.folder / ".gitignore").write_text("*.out\n")
        self.write_rules("{metric: time, max_regression: 20%}")
        self.shell("git init -q -b main && git add .")
        self.shell("git -c user.name=a -c user.email=a@example.invalid commit -qm base")

    def write_rules(self, rule):
        source = json.dumps({"setup": self.setup, "measure": self.command})
        (self.folder / "noworse.yaml").write_text(f"sources: {{s: {source}}}\nrules: [{rule}]\n")

    def shell(self, line, status=0):
        done = subprocess.run(line, shell=True, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, f"{line}\n{done.stdout}{done.stderr}")
        return done.stdout

    def noworse(self, arguments, status=0):
        return json.loads(self.shell(f"'{NOWORSE}' {arguments} --format json", status))

    def measure(self, instrument):
        """Each benchmark's series of the metric that the instrument is named after."""
        self.shell(f"'{NOWORSE}' measure --instrument {instrument}")
        series = self.noworse("show .noworse/s.json")["series"]
        return {each["name"]: each for each in series if each["metric"] == instrument}

    def add_work(self, percent):
        """Returns the number of the line that was edited."""
        path = self.folder / self.work
        before, _, after = path.read_text().partition("1000")
        path.write_text(f"{before}{1000 + 10 * percent}{after}")
        return before.count("\n") + 1

    def test_lists_and_times_what_the_tool_does(self):
        # A busy machine only adds time, so the best of a few attempts is compared, and loosely.
        ours, own = {}, {}
        for _ in range(4):
            for name, series in self.measure("time").items():
                ours[name] = min(ours.get(name, float("inf")), *series["samples"])
            for name, time in self.own_times().items():
                own[name] = min(own.get(name, time), time)
            self.assertEqual(set(ours), set(own))
            if all(2 / 3 < ours[name] / own[name] < 3 / 2 for name in own):
                return
        self.fail(f"noworse has {ours}, and the tool {own}")

    @unittest.skipUnless(HAS_VALGRIND, "Valgrind is not installed")
    def test_counts_the_timed_loop_alone(self):
        counts = self.measure("instructions")
        small, large = (counts[name]["value"] for name in self.own_times())
        self.assertAlmostEqual(large / small, 10, delta=0.1)
        self.assertTrue(3 <= small / 10_000 <= 8, f"{small} for 10,000 turns of a short loop")

    @unittest.skipUnless(HAS_VALGRIND, "Valgrind is not installed")
    def test_a_count_fails_at_the_line(self):
        self.write_rules("{metric: instructions, max_regression: 1%}")
        line = self.add_work(3)
        report = self.noworse("run --base main --instrument instructions", 1)
        failures = [each for each in report["findings"] if each["status"] == "fail"]
        self.assertEqual(len(failures), 2)
        for failure in failures:
            self.assertAlmostEqual(failure["change_percent"], 3, delta=0.5)
            self.assertEqual((failure["file"], failure["line"]), (self.work, line))

    def test_pairs_fail_thrice_the_work(self):
        self.add_work(200)
        report = self.noworse("run --base main --instrument time", 1)
        failed = {each["name"] for each in report["findings"] if each["status"] == "fail"}
        self.assertEqual(failed, set(self.own_times()))


class GoogleBenchmarkTest(Conformance, unittest.TestCase):
    harness = "gbench"
    tool = "c++"
    setup = "c++ -O1 -g bench.cc work.cc -lbenchmark -o bench.out"
    command = "./bench.out"
    work = "work.cc"

    def own_times(self):
        text = self.shell("./bench.out --benchmark_min_time=0.1 --benchmark_format=json")
        return {each["name"]: each["real_time"] for each in json.loads(text)["benchmarks"]}

    @unittest.skipUnless(HAS_VALGRIND, "Valgrind is not installed")
    def test_counts_a_benchmark_that_reports_aggregates_alone(self):
        plain = self.measure("instructions")["Spin/10"]["value"]
        path = self.folder / "bench.cc"
        settings = '->Name("Spin ")->Repetitions(3)->ReportAggregatesOnly()'
        path.write_text(path.read_text().replace("->Arg(100)", settings))
        (series,) = self.measure("instructions").values()
        self.assertAlmostEqual(series["value"] / plain, 1, delta=0.01)


class GoTest(Conformance, unittest.TestCase):
    harness = "go"
    tool = "go"
    setup = "CGO_ENABLED=0 GOTOOLCHAIN=local go test -c -o work.out"
    command = "./work.out"
    work = "work.go"

    def own_times(self):
        text = self.shell("./work.out -test.bench=. -test.benchtime=0.1s -test.cpu=2")
        results = re.findall(r"(?s)Benchmark(\S+)-2 *\t.*?\s([\d.]+) ns/op", text)
        return {name: float(time) for name, time in results}


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    for case, reason in result.skipped:
        print(f"[  SKIPPED ] {case.id()}: {reason}")
    must_all_run = os.environ.get("NOWORSE_ALL_HARNESSES") == "1"
    sys.exit(0 if result.wasSuccessful() and not (must_all_run and result.skipped) else 1)
