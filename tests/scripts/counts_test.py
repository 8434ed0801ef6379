#!/usr/bin/python3
"""Counts a real Google Benchmark program under Valgrind. Counts rest on no clock."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

NOWORSE = str(Path(sys.argv.pop(1)).resolve())
PROGRAM = """#include <benchmark/benchmark.h>
[[gnu::noinline]] long Work(long n) {
  long sum = 0;
  for (long i = 0; i < n; ++i) benchmark::DoNotOptimize(sum += i);
  return sum;
}
void BM_Work(benchmark::State& state) {
  benchmark::DoNotOptimize(Work(100000));
  for (auto _ : state) benchmark::DoNotOptimize(Work(state.range(0)));
}
BENCHMARK(BM_Work)->Arg(1000);
BENCHMARK(BM_Work)->Arg(10000)->Iterations(7);
BENCHMARK_MAIN();
"""
RULES = """
sources:
  bench:
    setup: c++ -O1 -g bench.cc -lbenchmark -o bench
    measure: {command: ./bench, instruments: instructions}
rules:
  - {id: exact, metric: instructions, max_regression: 1%}
"""


class CountsTest(unittest.TestCase):
    def call(self, *command):
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def noworse(self, status, *arguments):
        done = self.call(NOWORSE, *arguments)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def test_stored_counts_leave_out_the_set_up_and_name_the_line(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "noworse.yaml").write_text(RULES)
        (self.folder / "bench.cc").write_text(PROGRAM)
        self.noworse(0, "measure")
        self.noworse(0, "accept")
        self.call("git", "init", "-q", "-b", "main")
        self.call("git", "add", "bench.cc", "baselines")
        self.call("git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "-ma")

        changed = "// Two more\n// lines.\n" + PROGRAM.replace("i < n;", "i < n + n / 50;")
        (self.folder / "bench.cc").write_text(changed)
        self.noworse(0, "measure")
        small, large = sorted(
            json.loads(self.noworse(1, "check", "--format=json"))["findings"],
            key=lambda finding: finding["baseline"],
        )
        self.assertAlmostEqual(large["baseline"] / small["baseline"], 10, delta=0.1)
        for finding in (small, large):
            self.assertAlmostEqual(finding["change_percent"], 2, delta=0.25)
            cause = {"name": "Work(long)", "file": "bench.cc", "line": 6, "changed": True}
            self.assertEqual(
                [{key: each[key] for key in cause} for each in finding["causes"]], [cause]
            )
            self.assertEqual((finding["file"], finding["line"]), ("bench.cc", 6))


if __name__ == "__main__":
    if not shutil.which("valgrind"):
        print("skipped: Valgrind is not installed")
        sys.exit(77)
    unittest.main()
