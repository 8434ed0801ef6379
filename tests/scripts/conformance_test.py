#!/usr/bin/python3
"""Every harness passes the same cases with its real tool. The tool's own report is the answer.

Each has a small project in tests/conformance/, in a folder that is named after the harness. Its two
benchmarks call Work(), whose loop runs 1000 times for each unit of size. The cases edit that
"1000". The second benchmark has ten times the size of the first. Both print lines that could be
taken for the tool's own. Work() has a comment where the cases plant code.
A subclass of Conformance gives the attributes and own_times().
"""

import fcntl
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from support.repos import SKIPPED

NOWORSE = str(Path(sys.argv.pop(1)).resolve())
PROJECTS = Path(__file__).resolve().parents[1] / "conformance"
TOOLS = PROJECTS.parents[1] / ".cache/harnesses"  # scripts/harness-tools fills it.
NEEDS_VALGRIND = unittest.skipUnless(shutil.which("valgrind"), "Valgrind is not installed")


class Project:
    """A copy of one harness's project, in a repository of its own."""

    harness: str
    tool: str  # The cases skip without this program or file.
    setup: str
    command: str
    larger: str  # The name of the second benchmark, which alone is timed.
    work: str  # The file that holds Work().
    sleep: str  # A statement to plant.

    def setUp(self):
        self.enterContext(mock.patch.dict(os.environ, PATH=f"{os.environ['PATH']}:{TOOLS}/bin"))
        if not shutil.which(self.tool) and not (TOOLS / self.tool).exists():
            self.skipTest(f"{self.tool} is not installed")
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "project"
        shutil.copytree(PROJECTS / self.harness, self.folder)
        (self.folder / ".gitignore").write_text(
            "*.out\n__pycache__\nnode_modules\ntarget\nCargo.lock\n"
        )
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

    def measure(self, instrument, metric=None, flags=""):
        """Each benchmark's series of the metric, which is by default the instrument's name."""
        self.shell(f"'{NOWORSE}' measure --instrument {instrument} {flags}")
        series = self.noworse("show .noworse/s.json --all")["series"]
        return {each["name"]: each for each in series if each["metric"] == (metric or instrument)}

    def plant(self, statement):
        """Returns the number of its line."""
        path = self.folder / self.work
        before, after = re.split(r"(?:#|//) Planted code goes here\.", path.read_text())
        path.write_text(before + statement + after)
        return before.count("\n") + 1

    def assert_one_more(self, metric, line, flags):
        report = self.noworse(f"run --base main {flags}", 1)
        failures = [each for each in report["findings"] if each["status"] == "fail"]
        self.assertEqual([each["metric"] for each in failures], [metric] * 2)
        for failure in failures:
            self.assertEqual(failure["value"] - failure["baseline"], 1)
            places = [(cause["file"], cause["line"]) for cause in failure["causes"]]
            self.assertIn((self.work, line), places)

    def add_work(self, percent):
        """Returns the number of the line that was edited."""
        path = self.folder / self.work
        before, _, after = path.read_text().partition("1000")
        path.write_text(f"{before}{1000 + 10 * percent}{after}")
        return before.count("\n") + 1


class Conformance(Project):
    """The cases of every harness."""

    def own_times(self):
        """Each benchmark's best nanoseconds, when the tool is left to itself."""
        raise NotImplementedError

    def test_times_what_the_tool_does(self):
        # A busy machine only adds time, so the best of a few attempts is compared, and loosely.
        ours, own = {}, {}
        for _ in range(4):
            for name, series in self.measure("time", flags="--match '*100*'").items():
                ours[name] = min(ours.get(name, float("inf")), *series["samples"])
            for name, time in self.own_times().items():
                own[name] = min(own.get(name, time), time)
            if 1 / 2 < ours[self.larger] / own[self.larger] < 2:
                return
        self.fail(f"noworse has {ours}, and the tool {own}")

    def assert_time_fails(self):
        report = self.noworse("run --base main --instrument time --match '*100*'", 1)
        failed = {each["name"] for each in report["findings"] if each["status"] == "fail"}
        self.assertEqual(failed, {self.larger})

    def test_pairs_fail_a_sleep(self):
        self.plant(self.sleep)
        self.assert_time_fails()

    def test_pairs_fail_thrice_the_work(self):
        self.add_work(200)
        self.assert_time_fails()


class MemoryConformance(Conformance):
    """The further cases of a harness whose allocations are seen."""

    allocation: str
    # It allocates 4 MiB in one call of RARELY. A set-up that takes turns with the timed loop must
    # not count as a call, or it could get every allocation.
    rare_allocation: str
    rarely = 200

    def test_an_allocation_fails_at_its_line(self):
        self.write_rules("{metric: allocs_per_op, max_regression: 0}")
        self.assert_one_more("allocs_per_op", self.plant(self.allocation), "--instrument memory")

    def test_a_rare_allocation_fails_at_its_line(self):
        self.write_rules("{metric: bytes_per_op, max_regression: 10%}")
        line = self.plant(self.rare_allocation.replace("RARELY", str(self.rarely)))
        flags = "--instrument memory --match '*100*'"
        failure = self.noworse(f"run --base main {flags}", 1)["findings"][0]
        self.assertEqual((failure["file"], failure["line"]), (self.work, line))
        stored = self.measure("memory", "bytes_per_op", "--match '*100*'")[self.larger]
        for value in (failure["value"], stored["value"]):
            added = value - failure["baseline"]
            self.assertAlmostEqual(added / ((1 << 22) / self.rarely), 1, delta=0.5)


class InterpretedConformance(Conformance):
    """The further cases of a harness that counts the lines that run."""

    raising: str  # A statement that fails in the second benchmark.

    def test_pairs_fail_thrice_the_work(self):
        line = self.add_work(200)
        findings = self.noworse("run --base main --match '*100*'", 1)["findings"]
        failures = [each for each in findings if each["status"] == "fail"]
        self.assertEqual({each["name"] for each in failures}, {self.larger})
        self.assertEqual((failures[0]["file"], failures[0]["line"]), (self.work, line))
        self.assertEqual(failures[0]["causes"][0]["name"], "work")

    def test_a_benchmark_that_raises_is_no_pass(self):
        self.plant(self.raising)
        self.assertIn("100", self.noworse("run --base main --instrument time", 2)["errors"][0])


class CompiledConformance(MemoryConformance):
    """The further cases of a harness whose programs Valgrind can count."""

    system_call: str

    @NEEDS_VALGRIND
    def test_counts_the_timed_loop_alone(self):
        small, large = sorted(each["value"] for each in self.measure("instructions").values())
        self.assertAlmostEqual(large / small, 10, delta=0.1)
        self.assertTrue(3 <= small / 10_000 <= 8, f"{small} for 10,000 turns of a short loop")

    @NEEDS_VALGRIND
    def test_a_count_fails_at_the_line(self):
        self.write_rules("{metric: instructions, max_regression: 1%}")
        line = self.add_work(3)
        report = self.noworse("run --base main --instrument instructions", 1)
        failures = [each for each in report["findings"] if each["status"] == "fail"]
        self.assertEqual(len(failures), 2)
        for failure in failures:
            self.assertAlmostEqual(failure["change_percent"], 3, delta=0.5)
            self.assertEqual((failure["file"], failure["line"]), (self.work, line))

    @NEEDS_VALGRIND
    def test_unchanged_code_is_simulated_as_the_same_instructions(self):
        # Only a failure is simulated, and this bound fails on any machine. In turns, a busy machine
        # cannot make the benchmark look like one that waits, which would not be simulated.
        self.write_rules("{metric: time, max: 1ns}")
        findings = self.noworse("run --base main --in-turns --match '*100*'", 1)["findings"]
        notes = [each["note"] or "" for each in findings if each["status"] == "fail"]
        self.assertIn("a simulation shows", "".join(notes))
        self.assertNotIn("different instructions", "".join(notes))

    @NEEDS_VALGRIND
    def test_a_system_call_fails_at_its_line(self):
        self.write_rules("{metric: syscalls_per_op, max_regression: 0}")
        line = self.plant(self.system_call)
        self.assert_one_more("syscalls_per_op", line, "--instrument syscalls")


class MallocConformance(CompiledConformance):
    """The further cases of a harness that has no count of allocations of its own."""

    def test_an_allocation_in_every_fourth_call_counts_as_a_quarter(self):
        self.write_rules("{metric: allocs_per_op, max_regression: 0.1}")
        line = self.plant(self.rare_allocation.replace("RARELY", "4").replace("22", "6"))
        report = self.noworse("run --base main --instrument memory --match '*100*'", 1)
        failure = report["findings"][0]
        self.assertAlmostEqual(failure["value"] - failure["baseline"], 0.25, delta=0.03)
        self.assertEqual((failure["file"], failure["line"]), (self.work, line))


class ReplacedClockConformance(Conformance):
    """The further cases of a harness that is given another clock."""

    reading: str  # A statement that reads the monotonic clock.

    @NEEDS_VALGRIND
    def test_a_benchmark_that_reads_the_clock_keeps_its_instructions(self):
        self.plant(self.reading)
        count = self.measure("instructions", flags="--match '*100*'")[self.larger]["value"]
        self.assertTrue(3 <= count / 100_000 <= 8, f"{count} for 100,000 turns of a short loop")

    def test_a_benchmark_that_reads_the_clock_keeps_its_time(self):
        # The loop takes about as long as a reading, and asking for the CPU time ten times as long.
        path = self.folder / self.work
        path.write_text(path.read_text().replace("1000 * size", "size / 3"))
        self.plant(self.reading)
        self.shell("git -c user.name=a -c user.email=a@example.invalid commit -qam reads")
        path.write_text(path.read_text().replace("size / 3", "size * 4 / 3"))
        self.write_rules("{metric: time, max_regression: 50%}")
        self.assert_time_fails()


class CMakeConformance(MallocConformance):
    """The further cases of a harness whose programs CMake builds."""

    find_library: str  # The lines of CMake that find it.
    library: str

    def test_init_gates_a_program_that_comes_later(self):
        # The recipe runs every case, so none may fail.
        self.shell("rm noworse.yaml; sed -i '/FAIL()/d' bench.cc")
        (self.folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.16)\nproject(p CXX)\n"
            f"{self.find_library}\n"
            "add_library(shared OBJECT bench.cc)\n"
            f"target_link_libraries(shared PUBLIC {self.library})\n"
            "add_executable(first_bench work.cc)\n"
            f"target_link_libraries(first_bench shared {self.library})\n"
        )
        self.shell(f"'{NOWORSE}' init")
        self.shell(
            "cp work.cc later.cc && printf '%s\\n' 'add_executable(later_bench later.cc)' "
            "'target_link_libraries(later_bench shared)' >> CMakeLists.txt && git add . && "
            "git -c user.name=a -c user.email=a@example.invalid commit -qm later"
        )
        self.work = "later.cc"
        self.add_work(200)
        report = self.noworse("run --base main --source bench --instrument time --match '*100*'", 1)
        failed = {each["name"] for each in report["findings"] if each["status"] == "fail"}
        self.assertEqual(failed, {f"later_bench.{self.larger}"})


class GoogleBenchmarkTest(CMakeConformance, unittest.TestCase):
    harness = "gbench"
    find_library = "find_package(benchmark REQUIRED)"
    library = "benchmark::benchmark"
    tool = "c++"
    setup = "c++ -O1 -g bench.cc work.cc -lbenchmark -o bench.out"
    command = "./bench.out --benchmark_min_time=0.1"
    larger = "Spin/100"
    work = "work.cc"
    allocation = 'std::vector<char> block(x % 2 + 64); asm volatile("" : : "r"(block.data()));'
    rare_allocation = (
        "static long calls; if (++calls % RARELY == 0) "
        '{ std::vector<char> v(1 << 22); asm volatile("" : : "r"(v.data())); }'
    )
    sleep = "usleep(10000);"
    system_call = "getppid();"

    def own_times(self):
        text = self.shell("./bench.out --benchmark_min_time=0.1 --benchmark_format=json")
        return {each["name"]: each["real_time"] for each in json.loads(text)["benchmarks"]}

    @NEEDS_VALGRIND
    def test_inlined_library_code_is_charged_to_its_line(self):
        self.write_rules("{metric: instructions, max_regression: 1%}")
        line = self.plant(
            'std::vector<long> v(5000, x); asm volatile("" : : "r"(v.data()) : "memory");'
        )
        failure = self.noworse("run --base main --instrument instructions", 1)["findings"][0]
        cause = failure["causes"][0]
        self.assertEqual((cause["file"], cause["line"]), (self.work, line))
        self.assertGreater(cause["line_increase"], 0.9 * (failure["value"] - failure["baseline"]))

    # The harness runs 1,000 such iterations. With a fifth of its minimum time, it runs 100.
    def test_a_rare_allocation_fails_in_a_benchmark_that_waits(self):
        self.write_rules("{metric: [time, bytes_per_op], max_regression: 200%}")
        self.plant("usleep(4600);")
        self.shell("git -c user.name=a -c user.email=a@example.invalid commit -qam waits")
        self.shell(
            "sed -i 's/usleep(4600);/& static long calls; if (++calls % 400 == 0) "
            '{ std::vector<char> v(90000); asm volatile("" : : "r"(v.data())); }/\' work.cc'
        )
        failure = self.noworse("run --base HEAD --match Spin/10", 1)["findings"][0]
        self.assertEqual(failure["metric"], "bytes_per_op")
        stored = self.measure("memory", "bytes_per_op", "--instrument time --match Spin/10")
        self.assertEqual(stored["Spin/10"]["value"], failure["value"])

    # Three million instructions are at most 100 of these iterations.
    @NEEDS_VALGRIND
    def test_system_calls_are_counted_over_more_iterations_than_instructions(self):
        self.write_rules("{metric: syscalls_per_op, max_regression: 0.5}")
        calls = f"for (int i = 0; i < 400; ++i) {{ {self.system_call} }}"
        self.plant(f"static long calls; if (++calls % 200 == 0) {calls}")
        report = self.noworse("run --base main --instrument syscalls --match '*100*'", 1)
        self.assertAlmostEqual(report["findings"][0]["value"], 2, delta=0.1)

    def test_a_loop_that_pauses_a_million_times_is_counted(self):
        self.command = "./bench.out"
        self.write_rules("{metric: bytes_per_op, max_regression: 10%}")
        path = self.folder / "bench.cc"
        paused = (
            "{ state.PauseTiming(); benchmark::DoNotOptimize(std::vector<char>(50).data()); "
            "state.ResumeTiming(); benchmark::DoNotOptimize(x = Work(x, 0)); }"
        )
        path.write_text(re.sub(r"(?<=: state\) ).*", paused, path.read_text()))
        self.shell("git -c user.name=a -c user.email=a@example.invalid commit -qam pauses")
        line = self.plant(self.rare_allocation.replace("RARELY", "600000").replace("22", "25"))
        failure = self.noworse("run --base HEAD --instrument memory --match Spin/10", 1)
        self.assertEqual(failure["findings"][0]["baseline"], 0)
        self.assertAlmostEqual(failure["findings"][0]["value"] / (2**25 / 600000), 1, delta=0.7)
        self.assertEqual(failure["findings"][0]["line"], line)

    def test_a_sleep_is_told_as_waiting(self):
        self.plant(self.sleep)
        failure = self.noworse("run --base main --instrument time --match '*100*'", 1)["findings"][
            0
        ]
        self.assertIn("it waits for", failure["story"])

    def use_traps(self):
        self.setup = "mkdir -p pkg && c++ -O1 -g traps.cc work.cc -lbenchmark -o pkg/t.out"
        self.command = "cd pkg && ./t.out --benchmark_min_time=0.1 --benchmark_filter=.*"
        self.write_rules("{metric: time, max_regression: 20%}")

    @NEEDS_VALGRIND
    def test_no_trap_changes_the_instructions(self):
        self.use_traps()
        (self.folder / ".valgrindrc").write_text("--leak-check=full\n")
        counts = self.measure("instructions")
        self.assertEqual(len(counts), 8)
        for name, series in counts.items():
            self.assertAlmostEqual(series["value"] / counts["Plain"]["value"], 1, 1, name)

    def test_no_trap_changes_the_allocations(self):
        self.use_traps()
        counts = self.measure("memory", "bytes_per_op")
        self.assertEqual([each["value"] for each in counts.values()], [100] * 8)

    def use_shapes(self):
        self.setup = "c++ -O1 -g shapes.cc work.cc -lbenchmark -o s.out"
        self.command = "./s.out --benchmark_min_time=0.1"
        self.write_rules("{metric: [allocs_per_op, bytes_per_op], max_regression: [10%, 4B]}")

    def test_every_thread_is_counted_while_its_timer_runs(self):
        self.use_shapes()
        counts = self.measure("memory", "bytes_per_op", "--match 'Threads*'")
        self.assertEqual([each["value"] for each in counts.values()], [150] * 2)

    def test_a_loop_is_found_however_often_it_pauses_or_reads_the_clock(self):
        self.use_shapes()
        for variable in ("", "MANAGER=1 "):
            self.command = f"{variable}./s.out --benchmark_min_time=0.02"
            self.write_rules("{metric: bytes_per_op, max_regression: 4B}")
            counts = self.measure("memory", "bytes_per_op", "--match 'Quick*'")
            self.assertEqual([set(each["samples"]) for each in counts.values()], [{100}] * 6)

    def test_a_memory_manager_has_its_sixteen_iterations(self):
        self.use_shapes()
        self.command = "MANAGER=1 ./s.out"
        self.write_rules("{metric: time, max_regression: 20%}")
        counts = self.measure("time", "allocs_per_op", "--match Slow")
        self.assertEqual(set(counts["Slow"]["samples"]), {11})

    def test_a_lazy_first_call_is_not_timed_and_counters_are_kept(self):
        self.use_traps()
        times = self.measure("time", flags="--match Lazy --match Plain")
        self.assertLess(times["Lazy"]["value"], 10 * times["Plain"]["value"])
        self.assertIn("items_per_second", (self.folder / ".noworse/s.json").read_text())

    def test_an_allocator_that_is_not_seen_is_not_taken_for_none(self):
        self.setup += " pool.cc"
        self.write_rules("{metric: allocs_per_op, max: 5}")
        self.assertIn("an allocator of its own", self.noworse("check --measure", 2)["errors"][0])

    def test_a_count_that_nobody_asked_for_does_not_cost_the_timings(self):
        valgrind = self.folder / "tools/valgrind"
        valgrind.parent.mkdir()
        valgrind.write_text("#!/bin/sh\nexit 1\n")
        valgrind.chmod(0o755)
        self.shell(f"PATH=$PWD/tools:$PATH '{NOWORSE}' measure")
        metrics = {each["metric"] for each in self.noworse("show .noworse/s.json")["series"]}
        self.assertIn("time", metrics)
        self.assertNotIn("instructions", metrics)

    @NEEDS_VALGRIND
    def test_idle_children_add_nothing_to_a_commands_count(self):
        counts = []
        # What a turn of the loop costs the shell depends on the length of the line, so the two
        # lines differ in one digit alone.
        for children in (0, 3):
            loop = "i=0; while [ $i -lt 2000 ]; do i=$((i + 1)); done"
            forks = f"i=0; while [ $i -lt {children} ]; do (:); i=$((i + 1)); done"
            self.setup, self.command = "true", f"{loop}; {forks}"
            self.write_rules("{max_regression: 1%}")
            counts.append(self.measure("instructions")["s"]["value"])
        self.assertAlmostEqual(counts[1] / counts[0], 1, 1)


class GoProject(Project):
    harness = "go"
    tool = "go"
    setup = "CGO_ENABLED=0 GOTOOLCHAIN=local go test -c -o work.out"
    command = "./work.out -test.bench=Spin -test.benchtime=0.2s"
    larger = "Spin/size-100"
    work = "work.go"
    allocation = "kept = make([]byte, 64)"
    sleep = "time.Sleep(10 * time.Millisecond)"
    system_call = 'syscall.Chdir(".")'


class GoTest(GoProject, CompiledConformance, unittest.TestCase):
    def own_times(self):
        text = self.shell("./work.out -test.bench=Spin -test.benchtime=0.1s -test.cpu=2")
        results = re.findall(r"(?s)Benchmark(\S+)-2 *\t.*?\s([\d.]+) ns/op", text)
        return {name: float(time) for name, time in results}

    # Go's short count has 20,000 iterations.
    def test_a_rare_allocation_fails_at_its_line(self):
        self.command = "./work.out -test.bench=Spin/size-10$ -test.benchtime=2s"
        self.write_rules("{metric: bytes_per_op, max_regression: 10%}")
        line = self.plant("if calls++; calls%30000 == 0 { kept = make([]byte, 1<<24) }")
        failure = self.noworse("run --base main", 1)["findings"][0]
        self.assertEqual(failure["metric"], "bytes_per_op")
        self.assertEqual((failure["file"], failure["line"]), (self.work, line))

    @NEEDS_VALGRIND
    def test_the_schedulers_system_calls_are_not_the_benchmarks(self):
        # The set-up then dwarfs an iteration, and the count must still come to an end.
        self.add_work(1000)
        counts = self.measure("syscalls", "syscalls_per_op", "--match '*100*'")
        self.assertEqual(counts[self.larger]["value"], 0)

    @NEEDS_VALGRIND
    def test_work_outside_the_timer_is_not_counted(self):
        self.command = "./work.out -test.bench=Paused"
        self.write_rules("{max_regression: 1%}")
        report = self.noworse("run --base main --instrument instructions", 2)
        self.assertIn("stops its timer", report["errors"][0])

    def test_work_outside_the_timer_is_no_cpu_time(self):
        self.command = "./work.out -test.bench=Paused -test.benchtime=0.1s"
        self.write_rules("{max_regression: 1%}")
        cpu = self.measure("time", "cpu_time")["TrapPaused"]["value"]
        series = self.noworse("show .noworse/s.json --all")["series"]
        self.assertLess(cpu, 2 * next(each["value"] for each in series if each["metric"] == "time"))

    @unittest.skipUnless(len(os.sched_getaffinity(0)) > 1, "it takes two cores")
    def test_a_parallel_benchmark_is_listed_and_keeps_its_cores(self):
        self.command = "./work.out -test.bench=Parallel -test.benchtime=0.2s"
        self.write_rules("{metric: time, max_regression: 500%}")
        notes = self.noworse("run --base main")["notes"]
        self.assertRegex("\n".join(notes), "TrapParallel: the sides ran in turns")


class GoParallelTest(GoProject, unittest.TestCase):
    """This needs two free cores, so no other suite runs beside it."""

    def test_a_parallel_loop_follows_a_shorter_one_as_in_the_harness(self):
        self.command = "./work.out -test.bench=Parallel -test.benchtime=0.2s"
        self.write_rules("{metric: time, max_regression: 500%}")
        for _ in range(4):
            self.measure("time")
            series = self.noworse("show .noworse/s.json --all")["series"]
            values = {each["metric"]: each["value"] for each in series}
            if values["cpu_time"] >= 1.5 * values["time"]:
                self.assertGreater(values["previous"], 1)
                return
        self.skipTest("it takes two free cores")


class GoCommandTest(GoProject, MemoryConformance, unittest.TestCase):
    setup = "true"
    command = (
        "CGO_ENABLED=0 GOTOOLCHAIN=local go test -bench Spin -benchtime 0.2s ./... | tee a.out"
    )
    rare_allocation = "if calls++; calls%RARELY == 0 { kept = make([]byte, 1<<22) }"

    def own_times(self):
        results = re.findall(
            r"(?s)(Spin/size-\d+)\S* *\t.*?\s([\d.]+) ns/op", self.shell(self.command)
        )
        return {name: float(time) for name, time in results}

    def test_every_package_is_measured_in_its_own_folder(self):
        is_in_own_folder = 'if os.Chdir("../same") != nil { b.Fatal() }'
        for folder, text in {
            "a/same": "func BenchmarkSpin(b *testing.B) { " + is_in_own_folder + " }",
            "b/same": "func BenchmarkSpin(b *testing.B) { os.Getpid() }",
            "none": "func TestMain(*testing.M) { os.Exit(1) }",
        }.items():
            (self.folder / folder).mkdir(parents=True)
            source = f'package p\nimport ("os"; "testing")\n{text}\n'
            (self.folder / folder / "p_test.go").write_text(source)
        names = {"Spin/size-10", "Spin/size-100", "a/same.Spin", "b/same.Spin"}
        self.assertEqual(set(self.measure("memory", "allocs_per_op")), names)

    def test_each_number_of_cpus_is_a_benchmark(self):
        self.command = self.command.replace("./...", "-cpu 1,2")
        self.write_rules("{metric: allocs_per_op, max_regression: 0}")
        path = self.folder / self.work
        path.write_text(path.read_text().replace("import (", 'import (\n"runtime"'))
        self.plant(f"if runtime.GOMAXPROCS(0) == 1 {{ {self.allocation} }}")
        findings = self.noworse("run --base main --instrument memory --all", 1)["findings"]
        self.assertEqual(
            {each["name"]: each["status"] for each in findings if "100" in each["name"]},
            {"Spin/size-100": "fail", "Spin/size-100-2": "info"},
        )

    def test_a_benchmark_newer_than_the_stored_baseline_is_held_to_the_base(self):
        self.write_rules(
            "{metric: time, max_regression: [9%, 1s]}, {metric: allocs_per_op, max_regression: 0}"
        )
        self.shell(f"'{NOWORSE}' measure --instrument time --instrument memory --match '*-10'")
        self.shell(f"'{NOWORSE}' accept --partial && git add .")
        self.shell("git -c user.name=a -c user.email=a@example.invalid commit -qm baseline")
        line = self.plant(self.allocation)
        self.assertEqual(
            {
                (each["name"], each["line"])
                for each in self.noworse("check --measure --base main", 1)["findings"]
                if each["status"] == "fail"
            },
            {("Spin/size-10", line), ("Spin/size-100", line)},
        )

    @NEEDS_VALGRIND
    def test_a_count_fails_at_the_line(self):
        CompiledConformance.test_a_count_fails_at_the_line(self)


class Catch2Test(CMakeConformance, ReplacedClockConformance, unittest.TestCase):
    harness = "catch2"
    find_library = f"find_package(Catch2 3 REQUIRED HINTS {TOOLS})\nlink_directories({TOOLS}/lib)"
    library = "Catch2::Catch2WithMain"
    tool = "include/catch2"
    command = "./bench.out '[!benchmark]' --reporter console --benchmark-samples 20"
    larger = "100 (spin, [twice]/*/large)"
    work = "work.cc"
    allocation = GoogleBenchmarkTest.allocation
    rare_allocation = f"if (size == 100) {{ {GoogleBenchmarkTest.rare_allocation} }}"
    reading = "timespec now; clock_gettime(CLOCK_MONOTONIC, &now);"
    sleep = GoogleBenchmarkTest.sleep
    system_call = GoogleBenchmarkTest.system_call

    @classmethod
    def setUpClass(cls):
        if not (TOOLS / cls.tool).exists():
            raise unittest.SkipTest("Catch2 is not installed")
        # Catch2's headers are slow to compile, so that is done once.
        built = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "bench.o"
        line = f"c++ -O1 -I{TOOLS}/include -c bench.cc -o {built}"
        subprocess.run(line, shell=True, cwd=PROJECTS / cls.harness, check=True)
        libraries = f"-L{TOOLS}/lib -Wl,-rpath,{TOOLS}/lib -lCatch2Main -lCatch2"
        cls.setup = f"c++ -O1 -g {built} work.cc {libraries} -o bench.out"

    def own_times(self):
        text = self.shell("./bench.out '[!benchmark]' -r xml --benchmark-no-analysis")
        return {self.larger: float(re.findall(r'<mean value="([^"]+)', text)[1])}

    def test_a_benchmark_that_reads_the_clock_keeps_its_allocations(self):
        self.plant(f"{{ {self.reading} }} {{ {self.reading} }} {self.allocation}")
        counts = self.measure("memory", "allocs_per_op")
        self.assertEqual([set(each["samples"]) for each in counts.values()], [{1}] * 2)

    # On a busy machine a sample may have a single call, so the cost must come within the samples.
    def test_a_rare_allocation_fails_at_its_line(self):
        self.command = "./bench.out '[!benchmark]'"
        self.rarely = 40
        super().test_a_rare_allocation_fails_at_its_line()

    # The readings cost far less of such a sample than of a quick one.
    def test_a_slow_benchmark_that_reads_the_clock_leaves_its_set_up_out(self):
        reads = f"{{ {self.reading} }} " * 2
        self.plant(f"if (size == 100) usleep(20000); {reads} {self.allocation}")
        counts = self.measure("memory", "allocs_per_op", "--match '*100*'")
        self.assertEqual(set(counts[self.larger]["samples"]), {1})

    def test_a_rare_allocation_fails_in_a_slow_benchmark(self):
        self.command = "./bench.out '[!benchmark]'"
        self.write_rules("{metric: bytes_per_op, max_regression: 10%}")
        rare = self.rare_allocation.replace("RARELY", "40")
        line = self.plant(f"if (size == 100) usleep(20000); {rare}")
        failure = self.noworse("run --base main --instrument memory --match '*100*'", 1)[
            "findings"
        ][0]
        self.assertEqual((failure["file"], failure["line"]), (self.work, line))
        self.assertAlmostEqual(failure["value"] / ((1 << 22) / 40), 1, delta=0.25)


class CriterionProject(Project):
    harness = "criterion"
    tool = "cargo"
    command = "cargo bench -- --measurement-time 1"
    larger = "spin/100"
    work = "src/lib.rs"
    allocation = "black_box(Box::new(x));"
    rare_allocation = (
        "static mut CALLS: u64 = 0; if size == 100 && unsafe { CALLS += 1; CALLS } % RARELY == 0 "
        "{ black_box(vec![1u8; 1 << 22]); }"
    )
    reading = "black_box(std::time::Instant::now());"
    sleep = "std::thread::sleep(std::time::Duration::from_millis(10));"
    system_call = "black_box(std::os::unix::process::parent_id());"

    @classmethod
    def setUpClass(cls):
        crates = Path("/usr/share/cargo").glob("*/criterion-[0-9]*")
        if not shutil.which("cargo") or not list(crates):
            raise unittest.SkipTest("Debian's librust-criterion-dev is not installed")
        # Criterion is built once for the suites that run side by side. Every tree starts from that.
        built = Path(NOWORSE).parent / "tests/criterion"
        built.mkdir(parents=True, exist_ok=True)
        line = "CARGO_PROFILE_BENCH_DEBUG=1 CARGO_PROFILE_BENCH_STRIP=false cargo bench -q --no-run"
        with (built / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            shutil.copytree(PROJECTS / cls.harness, built, dirs_exist_ok=True)
            subprocess.run(line, shell=True, cwd=built, check=True)
        cls.setup = f"[ -e target ] || cp -a {built}/target .; touch src/*.rs"


class CriterionLongCountTest(CriterionProject, unittest.TestCase):
    """These take minutes and mostly sleep, so they run beside Criterion's other cases."""

    # It comes twice in Criterion's five seconds, and never in a run of one second.
    def test_a_rare_allocation_fails_in_a_slow_benchmark(self):
        self.command = "cargo bench"
        self.write_rules("{metric: bytes_per_op, max_regression: 10%}")
        line = self.plant(
            f"if size == 100 {{ {self.sleep} }} {self.rare_allocation}".replace("RARELY", "270")
        )
        failure = self.noworse("run --base main --instrument memory --match '*100*'", 1)[
            "findings"
        ][0]
        self.assertEqual((failure["file"], failure["line"]), (self.work, line))

    # Criterion's hundred samples last for longer than its measurement time.
    def test_a_rare_allocation_fails_in_a_hundred_samples(self):
        self.write_rules("{metric: bytes_per_op, max_regression: 10%}")
        rare = self.rare_allocation.replace("RARELY", "90")
        self.plant(f"if size == 100 {{ {self.sleep.replace('10', '30')} }} {rare}")
        self.noworse("run --base main --instrument memory --match '*100*'", 1)

    def test_a_rare_allocation_fails_in_a_loop_that_reads_the_clock(self):
        self.write_rules("{metric: bytes_per_op, max_regression: 10%}")
        path = self.folder / self.work
        path.write_text(
            path.read_text().replace("1000 * size", f"({{ {self.reading} size / 99 }})")
        )
        self.shell("git -c user.name=a -c user.email=a@example.invalid commit -qam reads")
        rare = self.rare_allocation.replace("RARELY", "1500000").replace("22", "27")
        line = self.plant(rare)
        failure = self.noworse("run --base HEAD --instrument memory --match '*100*'", 1)
        self.assertEqual(failure["findings"][0]["baseline"], 0)
        self.assertEqual(failure["findings"][0]["line"], line)


class CriterionTest(
    CriterionProject, MallocConformance, ReplacedClockConformance, unittest.TestCase
):
    def test_init_gates_a_later_program_beside_another_harness(self):
        def add_program(name, text):
            (self.folder / f"benches/{name}.rs").write_text(text)
            with (self.folder / "Cargo.toml").open("a") as manifest:
                manifest.write(f'\n[[bench]]\nname = "{name}"\nharness = false\n')

        add_program("other", 'fn main() { panic!("divan"); }')
        self.shell(f"{self.setup}; rm noworse.yaml; '{NOWORSE}' init")
        text = (self.folder / "benches/spin.rs").read_text()
        add_program("later", text.replace('"spin', '"turn'))
        self.shell(f"'{NOWORSE}' measure --source bench --instrument memory --match '*100'")
        names = {each["name"] for each in self.noworse("show .noworse/bench.json --all")["series"]}
        self.assertEqual(names, {"spin/100", "turn/100"})

    @NEEDS_VALGRIND
    def test_a_cause_is_never_in_the_standard_library(self):
        self.write_rules("{metric: instructions, max_regression: 1%}")
        self.plant("black_box((0..black_box(9999u64)).fold(0, |sum, i| sum ^ i.pow(3)));")
        for failure in self.noworse("run --base main --instrument instructions", 1)["findings"]:
            self.assertEqual(failure["file"], self.work)

    def own_times(self):
        flags = "spin/100 --noplot --warm-up-time 1 --measurement-time 1 --nresamples 100"
        flags += " --output-format bencher"
        text = self.shell(
            f"$(ls -t target/release/deps/spin-* | grep -v '[.]' | head -1) --bench {flags}"
        )
        results = re.findall(r"test (\S+) .*? (\d+) ns", text.replace(",", ""))
        return {name: float(time) for name, time in results}


class PytestTest(MemoryConformance, InterpretedConformance, unittest.TestCase):
    harness = "pytest"
    tool = "pytest-3"
    setup = "true"
    command = "pytest-3 --benchmark-max-time=0.2"
    larger = "test_work.py::test_spin[100]"
    work = "work.py"
    allocation = "KEPT[0] = object()"
    rare_allocation = (
        'n = work.n = (getattr(work, "n", 0) + 1) % RARELY; KEPT[0] = n or bytearray(1 << 22)'
    )
    rarely = 10  # Tracing leaves time for few calls.
    sleep = "time.sleep(0.01)"
    raising = "assert size != 100"

    def setUp(self):
        if not importlib.util.find_spec("pytest_benchmark"):
            self.skipTest("Debian's python3-pytest-benchmark is not installed")
        super().setUp()

    def own_times(self):
        self.shell(f"{self.command} --benchmark-only --benchmark-json=own.out")
        results = json.loads((self.folder / "own.out").read_text())["benchmarks"]
        return {each["fullname"]: 1e9 * each["stats"]["min"] for each in results}

    def test_an_installed_release_does_not_stand_in_for_the_project(self):
        installed = self.folder.parent / "site-packages"
        self.shell(f"mkdir -p src/lib {installed}/lib; echo 'import lib' >> test_work.py")
        self.shell(f"echo 'A = 1' | tee src/lib/__init__.py > {installed}/lib/__init__.py")
        line = (
            f"PYTHONPATH={installed} '{NOWORSE}' measure --instrument memory --match '*100*' 2>&1"
        )
        self.shell(line)
        self.shell("echo 'A = 2' > src/lib/__init__.py")
        self.assertIn("different copy of src/lib/__init__.py", self.shell(line, 2))
        self.shell("mkdir part; touch part/pyproject.toml; mv src part/python")
        self.assertIn("different copy of part/python/lib/__init__.py", self.shell(line, 2))

    def test_the_fixtures_own_allocations_are_left_out(self):
        self.command += " traps.py"
        self.write_rules("{max_regression: 1%}")
        counts = self.measure("memory", "bytes_per_op", "--match '*test_idle*'")
        self.assertEqual([set(each["samples"]) for each in counts.values()], [{0}] * 3)

    def test_an_allocation_in_every_fourth_call_counts_as_a_quarter(self):
        self.command += " traps.py"
        self.write_rules("{max_regression: 1%}")
        counts = self.measure("memory", "allocs_per_op", "--match '*test_every_fourth'")
        self.assertEqual([each["value"] for each in counts.values()], [0.25])

    def test_the_timers_own_cost_is_left_out(self):
        self.command += " traps.py"
        self.write_rules("{max_regression: 1%}")
        times = self.measure("time", "cpu_time")
        best = {name.partition("test_")[2]: min(each["samples"]) for name, each in times.items()}
        self.assertLess(best["interrupted"], 3 * best["plain"])
        self.assertLess(best["pedantic"], 10 * best["plain"])


class Vitest4Test(InterpretedConformance, unittest.TestCase):
    harness = tool = "vitest-4"
    command = "npx vitest bench"
    larger = "work.bench.ts > spin > 100"
    work = "work.ts"
    sleep = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);"
    raising = "if (size.units === 100) throw new Error('too large');"

    def setUp(self):
        self.setup = f"ln -sfn {TOOLS / self.tool}/node_modules node_modules"
        self.enterContext(mock.patch.dict(os.environ, PATH=f"{TOOLS}/bin:{os.environ['PATH']}"))
        super().setUp()

    def own_times(self):
        self.shell(f"{self.command} --outputJson own.out")
        group = json.loads((self.folder / "own.out").read_text())["files"][0]["groups"][0]
        return {self.larger: 1e6 * group["benchmarks"][1]["min"]}


class Vitest5Test(Vitest4Test):
    harness = tool = "vitest-5"
    command = "npm run bench"
    larger = "work.bench.ts > spin 100 > work"

    def own_times(self):
        self.shell(f"{self.command} -- --reporter=json --outputFile=own.out")
        tests = json.loads((self.folder / "own.out").read_text())["testResults"][0]
        task = tests["assertionResults"][1]["benchmarks"][0]["tasks"][0]
        return {self.larger: 1e6 * task["latency"]["min"]}


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    for case, reason in result.skipped:
        print(f"[  SKIPPED ] {case.id()}: {reason}")
    if not result.wasSuccessful():
        sys.exit(1)
    if result.skipped:
        sys.exit(1 if os.environ.get("NOWORSE_ALL_HARNESSES") == "1" else SKIPPED)
