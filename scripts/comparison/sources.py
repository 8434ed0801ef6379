"""Random programs, and the files that tools would write about them as they change."""

import json
from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, Optional

FUNCTIONS = [
    f"{a}_{b}" for a in ("parse", "read", "emit", "hash") for b in ("head", "body", "tail")
]


class Metric(NamedTuple):
    """Amounts in the metric's unit, for rules to choose from."""

    name: str
    bounds: list[Any]
    regressions: list[Any]


@dataclass
class Row:
    name: str
    group: str
    values: list[float]


class Source(ABC):
    pack: str
    metrics: list[Metric]
    patterns: list[Any] = ["parse_*", "*_head", "/^(read|emit)_/", ["hash_*", "*_t?il"], "*[dy]"]
    groups: list[str] = []
    callers: list[str] = []

    def __init__(self, rng: Random, name: str) -> None:
        self.rng, self.name = rng, name
        self.path = f"out/{name}.txt"
        self.settings: dict[str, Any] = {"files": self.path}
        self.rows: list[Row] = []

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def change(self) -> None:
        """Makes one edit to the program."""
        row, roll = self.rng.choice(self.rows), self.rng.random()
        if roll < 0.6:
            factor = self.rng.choice([0.5, 0.8, 1.03, 1.1, 1.25, 1.6, 2.5])
            for each in self.rows if self.chance(0.1) else [row]:
                each.values = [v * factor if self.chance(0.8) else v for v in each.values]
        elif roll < 0.7:
            name = f"{row.name}_{self.rng.randrange(1000)}"
            self.rows.append(Row(name, row.group, [v * self.rng.uniform(0, 2) for v in row.values]))
        elif roll < 0.8 and len(self.rows) > 2:
            self.rows.remove(row)
        elif roll < 0.9:
            self.rename(row)
        else:
            self.move(row)

    def rename(self, row: Row) -> None:
        row.name += "2"

    def move(self, row: Row) -> None:
        row.group = self.rng.choice(self.groups or [""])

    def files(self, flawed: bool = False) -> dict[str, Optional[str]]:
        """One measurement. A flawed one may lack rows, columns or values."""
        rows = self.rows[: len(self.rows) // 3 + 1] if flawed and self.chance(0.3) else self.rows
        if not self.settings["files"].endswith("*"):
            return {self.path: self.text(rows, flawed)}
        return {f"out/{self.name}/{part}": self.text(rows, flawed) for part in "ab"}

    def split(self) -> None:
        """Writes two files a measurement, as repeated runs or as groups."""
        self.path = f"out/{self.name}"
        self.settings["files"] = f"{self.path}/*"

    @abstractmethod
    def text(self, rows: list[Row], flawed: bool) -> str: ...


class Code(Source):
    pack = "complexity"
    groups = ["src/a.c", "src/b.c", "lib/c.c"]
    metrics = [
        Metric("complexity", [5, 12, 20, 40], [0, 2, "10%", ["20%", 1]]),
        Metric("nesting", [2, 4, 8], [0, 1, "50%"]),
        Metric("size", ["1KiB", "3kB", "20KiB"], ["5%", "100B", ["2%", "1KiB"]]),
        Metric("coverage", [20, 50, 90], ["1%", 5]),
    ]

    def __init__(self, rng: Random, name: str) -> None:
        super().__init__(rng, name)
        for i, function in enumerate(FUNCTIONS + rng.sample(FUNCTIONS, rng.randrange(3))):
            values = [rng.uniform(0, top) for top in (24, 6, 4000, 100)]
            self.rows.append(Row(function, self.groups[i % 3], values))
        self.headings = ["name", "file", "line", "complexity", "nesting", "size (B)", "coverage"]
        extras: list[dict[str, Any]] = [
            {"columns": self.headings, "format": "table"},
            {"name_column": "name", "group_column": "file"},
            {"decimal_mark": "comma"},
            {"metrics": ["complexity", "nesting", "size", "cov*"]},
        ]
        self.settings |= rng.choice([{}, *extras])

    def text(self, rows: list[Row], flawed: bool) -> str:
        table = [
            [row.name, row.group, str(10 * i + 1), *(f"{v:.0f}" for v in row.values)]
            for i, row in enumerate(rows)
        ]
        if flawed and self.chance(0.6):
            self.rng.choice(table)[self.rng.randrange(3, 7)] = self.rng.choice(["", "nan", "1x2"])
        if "columns" not in self.settings:
            table.insert(0, self.headings)
        lost = self.rng.randrange(3, 7) if flawed and self.chance(0.3) else 7
        return "".join(";".join(cells[:lost] + cells[lost + 1 :]) + "\n" for cells in table)


class Benchmarks(Source):
    pack = "benchmarks"
    metrics = [
        Metric("time", ["200ns", "2us", "1ms"], ["2%", "5%", "20%", "50ns", ["10%", "1ns"]]),
        Metric("allocs_per_op", [3, 10, 50], [0, "10%", 2]),
        Metric("bytes_per_second", ["100MB/s", "2GB/s"], ["5%", "20%"]),
    ]

    def __init__(self, rng: Random, name: str) -> None:
        super().__init__(rng, name)
        self.groups = rng.choice([[], ["app/x", "app/y"]])  # Only Go has packages.
        self.samples = rng.choice([1, 3, 5, 12])
        self.noise = rng.choice([0, 0.005, 0.03, 0.15])
        self.drift = rng.choice([1, 1, 1, 1.015, 0.99])
        for i, function in enumerate(FUNCTIONS[:: rng.choice([1, 1, 2])]):
            values = [10 ** rng.uniform(1, 4), rng.randrange(12)]
            self.rows.append(Row(function, self.groups[i % 2] if self.groups else "", values))
        self.patterns = ["parse_*", "*_head", "/^(read|emit)_/", ["hash_*", "*_t?il"]]
        if self.chance(0.2):
            self.split()

    def rename(self, row: Row) -> None:
        if self.chance(0.6):
            self.settings["rename"] = {row.name: row.name + "2"}
        super().rename(row)

    def text(self, rows: list[Row], flawed: bool) -> str:
        failed = self.rng.choice(rows) if flawed else None
        cpu = 2 if self.chance(0.04) else 1
        disturbance = 1 + abs(self.rng.gauss(0, self.noise))
        lines, entries = ["goos: linux", f"cpu: Model {cpu}"], []
        for row in sorted(rows, key=lambda row: row.group):
            row.values[0] *= self.drift
            level = (row.values[0] + 1) * disturbance * (1 + abs(self.rng.gauss(0, self.noise)))
            lines.append(f"pkg: {row.group}")
            entry: dict[str, Any] = {"name": row.name, "run_type": "iteration", "time_unit": "ns"}
            if row is failed:
                lines.append(f"--- {self.rng.choice(['FAIL', 'SKIP'])}: Benchmark{row.name}-8")
                entries.append(entry | {"error_occurred": True, "error_message": "no disk"})
                continue
            for _ in range(self.samples):
                ns = round(level * (1 + abs(self.rng.gauss(0, self.noise / 2))), 2)
                allocs, rate = round(row.values[1]), round(1e6 / ns, 2)
                lines.append(f"Benchmark{row.name}-8 100 {ns} ns/op {rate} MB/s {allocs} allocs/op")
                times = {"iterations": 100, "real_time": ns, "cpu_time": round(ns * 0.98, 2)}
                counters = {"allocs_per_iter": allocs, "bytes_per_second": rate * 1e6}
                entries.append(entry | times | counters)
        if self.groups:
            return "\n".join([*lines, "PASS", ""])
        caches = [{"type": "Data", "level": 1, "size": 32768 * cpu, "num_sharing": 1}]
        return json.dumps({"context": {"num_cpus": 2, "caches": caches}, "benchmarks": entries})


class Stacks(Source):
    """A row is a call path, with its frames joined by semicolons, and the cost of its last one."""

    pack = "profile"
    callers = ["main", "parse_*", "parse_head"]
    metrics = [
        Metric("self", ["2%", "10%", "30%"], ["1pt", "3pt", "20%", ["2pt", "5%"]]),
        Metric("total", ["5%", "30%", "70%"], ["1pt", "3pt", "10%"]),
    ]

    def __init__(self, rng: Random, name: str) -> None:
        super().__init__(rng, name)
        self.scale = rng.choice([0.1, 1, 10, 100])
        self.noise = rng.choice([0, 1, 1, 3])
        paths = [["main"], ["main", "parse_head"]]
        for function in FUNCTIONS[1:]:
            paths += [[*caller, function] for caller in rng.sample(paths, rng.choice([1, 1, 2]))]
        paths.append(["main", "parse_head", "hash_tail"])
        self.rows = [Row(";".join(path), "", [10 + rng.expovariate(0.01)]) for path in paths]
        if self.chance(0.15):
            self.settings["call_paths"], self.callers = False, []
        if self.chance(0.25):
            self.split()
            if self.chance(0.5):
                self.settings["group_by"] = "file"

    def rename(self, row: Row) -> None:
        old = row.name.rpartition(";")[2]
        for each in self.rows:
            each.name = ";".join(f + "2" * (f == old) for f in each.name.split(";"))

    def move(self, row: Row) -> None:
        """Inlines the last frame into its caller."""
        row.name = row.name.rpartition(";")[0] or row.name

    def text(self, rows: list[Row], flawed: bool) -> str:
        means = [(row.name, row.values[0] * self.scale) for row in rows]
        counts = [(path, self.rng.gauss(mean, self.noise * mean**0.5)) for path, mean in means]
        return "".join(f"{path} {max(1, round(count))}\n" for path, count in counts)


class Callgrind(Stacks):
    metrics = [
        *Stacks.metrics,
        Metric("self_cost", [500, 20000], [0, "2%", "20%"]),
        Metric("total_cost", [5000, 100000], ["1%", "10%", 1000]),
    ]

    def __init__(self, rng: Random, name: str) -> None:
        super().__init__(rng, name)
        self.settings |= rng.choice([{}, {}, {"event": "Dr"}])

    def text(self, rows: list[Row], flawed: bool) -> str:
        own: Counter[str] = Counter()
        calls: Counter[tuple[str, str]] = Counter()
        for row in rows:
            frames, cost = row.name.split(";"), 2 * round(row.values[0] * 20 + 1)
            own.update(dict.fromkeys(frames, 0) | {frames[-1]: cost})
            calls.update(dict.fromkeys(zip(frames, frames[1:]), cost))
        lines = ["# callgrind format", "version: 1", "events: Ir Dr", "fl=app.c"]
        for function, cost in own.items():
            lines += [f"fn={function}", f"1 {cost} {cost // 2}"]
            for (caller, callee), inner in calls.items():
                if caller == function:
                    lines += [f"cfn={callee}", "calls=1 1", f"1 {inner} {inner // 2}"]
        whole = sum(own.values())
        return "\n".join([*lines, f"totals: {whole} {whole // 2}", ""])


KINDS: dict[str, type[Source]] = {"code": Code, "bench": Benchmarks, "cpu": Stacks, "ir": Callgrind}
