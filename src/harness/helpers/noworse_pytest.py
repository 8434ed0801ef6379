"""The plugin through which noworse lists and measures the tests that use pytest-benchmark.

The fixture still calibrates and runs each benchmark. The plugin gives it a timer that also notes
the CPU time and the count of allocations, and writes the results as `noworse-json`.
"""

from __future__ import annotations

import collections
import contextlib
import hashlib
import itertools
import json
import math
import mmap
import os
import resource
import statistics
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NamedTuple

import pytest

Place = tuple[str, str, int]  # A function, its file and a line.
LIBRARIES = (sysconfig.get_path("stdlib"), "<", os.path.dirname(__file__))
MANIFESTS = "pyproject.toml", "setup.py"
LONGEST_WAIT_FOR_OTHER_SIDE = 10  # Seconds.
POLLING = 0.002
SHORTEST_ROUND = 0.0005  # The timer's own cost is lost in it.
LEAST_PARALLEL = 0.01


class Reading(NamedTuple):
    wall: float
    cpu: float


def open_ledger() -> memoryview | None:
    """The count and the bytes of this process's calls of malloc, if noworse has them counted."""
    with contextlib.suppress(KeyError, OSError):
        path = Path(os.environ["NOWORSE_LEDGER"], str(os.getpid()))
        with path.open("rb") as file:
            return memoryview(mmap.mmap(file.fileno(), 16, access=mmap.ACCESS_READ)).cast("Q")
    return None


LEDGER = open_ledger()
COUNTS = LEDGER or (0, 0)


class Timer:
    """A reading takes microseconds, so a round's wall time starts only when the reading is over."""

    def __init__(self) -> None:
        self.readings: list[Reading] = []
        self.ends: list[float] = []

    def __call__(self) -> float:
        wall, cpu = time.perf_counter(), time.process_time()
        self.readings.append(Reading(wall, cpu))
        self.ends.append(time.perf_counter())
        return wall

    def rounds(self, count: int) -> list[tuple[Reading, Reading]]:
        last, starts = self.readings[-2 * count :], self.ends[-2 * count :: 2]
        return [
            (first._replace(wall=start), second)
            for start, first, second in zip(starts, last[::2], last[1::2])
        ]


def cpu_time_of(rounds: list[tuple[Reading, Reading]], is_parallel: bool) -> float:
    """If one thread has more CPU time than wall time, the rest went on reading the clocks."""
    return sum(
        min(end.cpu - start.cpu, math.inf if is_parallel else end.wall - start.wall)
        for start, end in rounds
    )


class CountingTimer(Timer):
    """Notes the counts when it is entered and left, so that its own lists are not in them."""

    def __init__(self) -> None:
        super().__init__()
        self.counts: list[list[int]] = []

    def __call__(self) -> float:
        counts = [COUNTS[0], COUNTS[1], 0, 0]
        self.counts.append(counts)
        wall = super().__call__()
        counts[2] = COUNTS[0]
        counts[3] = COUNTS[1]
        return wall

    def allocated(self, rounds: int, is_long: bool = False) -> tuple[float, ...]:
        """The count and the bytes of a round, without the work of a first call.

        That is the least of a few rounds. A long run gives the mean, so that a rare cost shows."""
        last = self.counts[-2 * rounds :]
        each = [(end[0] - start[2], end[1] - start[3]) for start, end in zip(last[::2], last[1::2])]
        return tuple(map(statistics.fmean, zip(*(each[1:] or each)))) if is_long else min(each)


def allocated_by_timing() -> tuple[float, ...]:
    timer = CountingTimer()
    for _ in range(10):
        timer()
    return timer.allocated(5)


def without_counter(make_runner: Callable[..., Any]) -> Callable[..., Any]:
    """The fixture loops over a range, which allocates each number above 256."""

    def make(*arguments: Any) -> Callable[..., Any]:
        runner = make_runner(*arguments)
        return lambda loops: runner(loops and itertools.repeat(None, len(loops)))

    return make


class Tracer:
    """Counts how often each line of the project runs in one call, and what it allocates.

    That is the last call, or with `averages` the mean of all but the first. What a library does
    goes to the project's line that called it."""

    def __init__(self, averages: bool = False) -> None:
        self.averages = averages
        self.calls = 0
        self.costs: dict[str, collections.Counter[Place]] = {}
        self.place: Place | None = None
        self.count = self.bytes = 0

    def around(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def traced(*args: Any, **kwargs: Any) -> Any:
            self.calls += 1
            if self.calls <= 2 or not self.averages:
                self.costs = collections.defaultdict(collections.Counter)
            self.place, earlier = None, sys.gettrace()
            sys.settrace(self.step)
            try:
                return function(*args, **kwargs)
            finally:
                sys.settrace(earlier)

        return traced

    def step(self, frame: FrameType, event: str, _: object) -> Any:
        count, size = COUNTS[0], COUNTS[1]
        if self.place and event != "call":  # Tracing a call allocates a frame.
            self.costs["allocs_per_op"][self.place] += count - self.count
            self.costs["bytes_per_op"][self.place] += size - self.bytes
        own = frame.f_back if event == "return" else frame
        while own and is_library(own.f_code.co_filename):
            own = own.f_back if own.f_code.co_filename != __file__ else None
        if own:
            code = own.f_code
            self.place = getattr(code, "co_qualname", code.co_name), code.co_filename, own.f_lineno
        if self.place and event == "line":
            self.costs["time"][self.place] += 1
        del count, size
        self.count, self.bytes = COUNTS[0], COUNTS[1]
        return self.step

    def functions(self, metric: str) -> list[dict[str, Any]]:
        lines: dict[str, list[dict[str, Any]]] = collections.defaultdict(list)
        calls = max(1, self.calls - 1) if self.averages else 1
        for (name, file, line), total in sorted(self.costs.get(metric, {}).items()):
            if (cost := round(total / calls, 2)) > 0:
                lines[name].append({"file": file, "line": line, "cost": cost})
        totals = {name: sum(each["cost"] for each in own) for name, own in lines.items()}
        return [
            {"name": name, "self": totals[name], "total": totals[name], "lines": own}
            for name, own in lines.items()
        ]


def is_library(file: str) -> bool:
    return file.startswith(LIBRARIES) or "-packages/" in file


class Usage(NamedTuple):
    wall: float
    own: float  # The CPU time of this thread.
    others: float  # That of other threads, and of children.
    queued: float
    waits: int

    @staticmethod
    def now() -> Usage:
        queued = 0.0
        with contextlib.suppress(OSError):
            queued = int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        own = time.thread_time()
        others = time.process_time() - own + children.ru_utime + children.ru_stime
        waits = resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw
        return Usage(time.perf_counter(), own, others, queued, waits)

    def conduct_since(self, start: Usage) -> dict[str, float]:
        wall, own, others, queued, waits = (end - begin for begin, end in zip(start, self))
        idle = max(0, wall - own - queued) if waits else 0
        return {"idle": idle / (own + idle), "parallel": others / (own + idle), "waits": waits}


def meet_other_side(name: str) -> float:
    """Waits for the side that shares the core, and returns the moment at which both go on."""
    folder = os.environ.get("NOWORSE_MEETING")
    arrival = time.monotonic()
    if not folder:
        return arrival
    mark = hashlib.sha256(name.encode()).hexdigest()
    Path(folder, f"{mark}-{arrival}").touch()
    while time.monotonic() < arrival + LONGEST_WAIT_FOR_OTHER_SIDE:
        marks = [each for each in os.listdir(folder) if each.startswith((mark, "end"))]
        if len(marks) > 1:
            start = max(float(each.partition("-")[2]) for each in marks) + 2 * POLLING
            time.sleep(max(0, start - time.monotonic()))
            return start
        time.sleep(POLLING)
    return time.monotonic()


def peak_memory() -> int:
    with contextlib.suppress(OSError):
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return 0


class Measurer:
    def __init__(self, config: pytest.Config) -> None:
        self.folder = Path(config.getoption("--noworse-folder"))
        self.seconds = float(config.getoption("--noworse-seconds"))
        self.traces = bool(config.getoption("--noworse-lines"))
        self.counts_long = LEDGER is not None and self.seconds == 0
        self.results: dict[str, dict[str, Any]] = {}

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [each for each in items if "benchmark" in getattr(each, "fixturenames", ())]
        if (wanted := self.folder / "wanted").exists():
            names = set(wanted.read_text("utf-8").split("\n"))
            items[:] = [each for each in items if each.nodeid in names]
        else:
            names_listed = [each.nodeid for each in items if not is_skipped(each)]
            (self.folder / "listing").write_text("\n".join(names_listed), "utf-8")

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        is_listing = session.config.getoption("collectonly")
        if is_listing and (own := replaced_by_copy(session.config.invocation_params.dir)):
            raise pytest.UsageError(
                f"Python imports a different copy of {own}; "
                "install the project with `pip install -e`"
            )

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            cause = report.longreprtext.strip().split("\n")[-1]
            self.results[report.nodeid] = {"failure": f"{report.outcome}: {cause}"}

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if folder := os.environ.get("NOWORSE_MEETING"):
            Path(folder, f"end-{time.monotonic()}").touch()
        benchmarks = [{"name": name, **result} for name, result in self.results.items()]
        document = {"noworse_measured": 1, "benchmarks": benchmarks}
        (self.folder / "results.json").write_text(json.dumps(document), "utf-8")
        if session.exitstatus in (pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED):
            session.exitstatus = pytest.ExitCode.OK

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Iterator[None]:
        fixture = getattr(item, "funcargs", {})["benchmark"]
        for method in ("_raw", "_raw_pedantic"):
            setattr(fixture, method, self.around(fixture, method, item.nodeid))
        self.results[item.nodeid] = {"failure": "did not run its `benchmark`, or that is disabled"}
        yield

    def around(self, fixture: Any, method: str, name: str) -> Callable[..., Any]:
        original = getattr(fixture, method)

        def measured(target: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
            if fixture.disabled:
                return original(target, *args, **kwargs)
            timer, tracer = self.set_up(fixture), Tracer(self.counts_long)
            if method == "_raw":
                target(*args, **kwargs)  # The first call may build something.
                if not LEDGER and not self.traces:
                    fixture._calibrate_timer = self.timing(fixture, timer, name)
                    return original(target, *args, **kwargs)
            meet_other_side(name)
            start = Usage.now()
            result = original(tracer.around(target) if self.traces else target, *args, **kwargs)
            conduct = Usage.now().conduct_since(start)
            count, iterations = len(fixture.stats.stats.data), fixture.stats.iterations
            self.results[name] = self.figures(timer, count, iterations, conduct, tracer)
            return result

        return measured

    def timing(self, fixture: Any, timer: Timer, name: str) -> Callable[..., Any]:
        """A stand-in for the fixture's calibration, which then also runs the rounds.

        The fixture would fix their number beforehand. A machine's speed changes from moment to
        moment, so two sides that share a core must stop together, and not only start together.
        It would also fix their length by one round, which the other side may have interrupted."""
        calibrate = fixture._calibrate_timer

        def calibrate_and_run(runner: Callable[[range], float]) -> Any:
            calibration = calibrate(runner)
            sides = 2 if "NOWORSE_MEETING" in os.environ else 1
            end = meet_other_side(name) + (self.seconds or sides * fixture._max_time)
            start, count, calls, length = Usage.now(), 0, 0, 1
            while count < fixture._min_rounds or time.monotonic() < end:
                took = runner(range(length))
                count, calls = count + 1, calls + length
                if took < SHORTEST_ROUND:
                    length *= 2
            conduct = Usage.now().conduct_since(start)
            self.results[name] = self.figures(timer, count, calls / count, conduct, Tracer())
            fixture._max_time, fixture._min_rounds, fixture._warmup = 0, 1, False
            return calibration

        return calibrate_and_run

    def set_up(self, fixture: Any) -> Timer:
        fixture._timer = timer = CountingTimer() if LEDGER else Timer()
        if LEDGER:
            fixture._make_runner = without_counter(fixture._make_runner)
        fixture._precisions[timer] = 1e-12  # Measuring this would take a second.
        fixture._min_time = max(fixture._min_time, 2 * SHORTEST_ROUND)
        if self.seconds > 0:
            fixture._min_rounds, fixture._warmup = 2, False
        if LEDGER or self.traces:
            # A long count is one round, since the timer allocates a little for each.
            fixture._min_time = fixture._max_time / 2 if self.counts_long else 0
            fixture._max_time = 0
            fixture._min_rounds = 1 if self.traces or self.counts_long else 3
            with contextlib.suppress(OSError):
                Path("/proc/self/clear_refs").write_text("5")  # This resets the peak.
        return timer

    def figures(
        self, timer: Timer, count: int, iterations: float, conduct: dict[str, float], tracer: Tracer
    ) -> dict[str, Any]:
        rounds = timer.rounds(count)
        calls = len(rounds) * iterations
        figures = {
            "time": 1e9 * sum(end.wall - start.wall for start, end in rounds) / calls,
            "cpu_time": 1e9 * cpu_time_of(rounds, conduct["parallel"] > LEAST_PARALLEL) / calls,
            **conduct,
        }
        if isinstance(timer, CountingTimer):
            allocated = zip(timer.allocated(count, self.counts_long), allocated_by_timing())
            blocks, size = (max(0, whole - own) / iterations for whole, own in allocated)
            figures["allocs_per_op"], figures["bytes_per_op"] = round(blocks, 2), round(size)
            figures["peak_memory"] = peak_memory()
        return {
            metric: {"value": value, "tolerance": 0, "functions": tracer.functions(metric)}
            for metric, value in figures.items()
        }


def import_folders_in(root: Path) -> list[Path]:
    """The folders from which the project, or a package of a larger one, may be imported."""
    manifests = (f"{'*/' * depth}{name}" for depth in (1, 2) for name in MANIFESTS)
    homes = [root, *(each.parent for pattern in manifests for each in root.glob(pattern))]
    return [
        folder
        for home in homes
        if not any(part.startswith((".", "node_modules")) for part in home.relative_to(root).parts)
        for folder in (home / name for name in ("", "src", "lib", "python"))
        if folder.is_dir() and not (folder / "__init__.py").exists()
    ]


def replaced_by_copy(root: Path) -> Path | None:
    """A file of the project, in whose place other code has been imported.

    A build may write the version into a copy that is otherwise the same."""
    folders = import_folders_in(root)
    for name, module in list(sys.modules.items()):
        file = str(vars(module).get("__file__")) if isinstance(module, ModuleType) else ""
        is_installed = "-packages/" in file
        if not is_installed and (file.startswith(LIBRARIES) or root in Path(file).parents):
            continue
        if not file.endswith(".py") or file.endswith("/_version.py"):
            continue
        path = name.replace(".", "/") + ("/__init__.py" if file.endswith("/__init__.py") else ".py")
        for own in (folder / path for folder in folders):
            if own.is_file() and own.read_bytes() != Path(file).read_bytes():
                return own.relative_to(root)
    return None


def is_skipped(item: pytest.Item) -> bool:
    """Whether a mark says so for certain. One that skips later is a benchmark with no result."""
    conditions = [mark.args[0] for mark in item.iter_markers("skipif") if mark.args]
    return any(item.iter_markers("skip")) or any(each is True for each in conditions)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--noworse-folder", help="where the names and the results are")
    parser.addoption("--noworse-seconds", default="0", help="for each; 0 for the usual length")
    parser.addoption("--noworse-lines", action="store_true", help="count the lines that run")


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Measurer(config))
