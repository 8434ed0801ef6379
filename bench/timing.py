"""Time commands in turns, so that a machine's drift falls on all of them alike."""

import os
import platform
import resource
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path]
    statuses: tuple[int, ...] = (0,)  # Those expected.


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    cpu_seconds: float = 0

    def memory(self) -> str:
        """The kernel counts a child's peak from its parent's size, which hides a smaller one."""
        own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
        return f"{'≤ ' if self.megabytes <= own + 1 else ''}{self.megabytes:.0f} MB"


class CommandError(Exception):
    """A command exited with another status than the one expected."""


def run_once(command: Command) -> Cost:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command.arguments, stdout=subprocess.DEVNULL, stderr=errors)
        _, raw_status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(raw_status)
        if child.returncode not in command.statuses:
            errors.seek(0)
            said = errors.read(400).decode(errors="replace").strip()
            words = shlex.join(map(str, command.arguments))
            raise CommandError(f"{words} exited with status {child.returncode}: {said}")
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime)


def measure_in_turns(commands: dict[str, Command], rounds: int) -> dict[str, Cost]:
    """The median time and the highest peak of each command, after a round that warms the cache."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(1 + rounds):
        for name, command in commands.items():
            costs[name].append(run_once(command))
    return {
        name: Cost(statistics.median(c.seconds for c in runs[1:]), max(c.megabytes for c in runs))
        for name, runs in costs.items()
    }


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{models[0] if models else platform.machine()}, {len(os.sched_getaffinity(0))} cores"
