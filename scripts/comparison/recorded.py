"""Cases made of files that exist: real tool output, recorded noise and the project's examples."""

import csv
import json
import math
import os
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import median

from .release import ROOT
from .replay import Case, Noworse, Step, Write, report

SHARED = Path(os.environ.get("NOWORSE_SHARED", ROOT.parent / "shared")).resolve()
PACK_FOR_METRIC = {
    "complexity": "complexity",
    "self": "profile",
    "text": "binary-size",
    "vmsize": "binary-size",
}
# By default, one in this many points of a real history is replayed.
THINNING = 4

Run = dict[str, float]


def diffs(base: str, new: str, pack: str) -> Iterator[Step]:
    yield Write({"rules.yaml": f"include: [{{pack: {pack}}}]\n"})
    for flags in ([], ["--all"], ["--max-regression", "5%"], ["--rules", "rules.yaml"]):
        yield report("diff", base, new, *flags)
    # Files of different programs are refused as they are, but judged with --partial.
    yield report("diff", base, new, "--max-regression", "5%", "--partial", "--all")


@cache
def contents(binary: Path, path: Path) -> tuple[str, set[str], set[str]]:
    """The format, the names and the metrics that the binary reads in the file."""
    done = subprocess.run([binary, "show", path, "--format", "json"], capture_output=True)
    shown = json.loads(done.stdout or "{}")
    series = shown.get("series", [])
    return shown.get("format", ""), {s["name"] for s in series}, {s["metric"] for s in series}


def file_steps(old: Path, path: Path, neighbours: list[Path]) -> Iterator[Step]:
    """Shows the file, and compares it with the most similar neighbour, or else with itself."""
    yield report("show", str(path))
    kind, names, metrics = contents(old, path)
    if names:
        alike = [each for each in neighbours if contents(old, each)[0] == kind]
        other = max(alike, key=lambda each: len(names & contents(old, each)[1]), default=path)
        packs = [pack for metric, pack in PACK_FOR_METRIC.items() if metric in metrics]
        yield from diffs(str(path), str(other), packs[0] if packs else "benchmarks")


def files(old: Path) -> Iterator[Case]:
    paths = sorted([*SHARED.glob("corpus/**/*"), *SHARED.glob("seeds/**/*")])
    paths = [path for path in paths if path.is_file()]
    for i, path in enumerate(paths):
        near = paths[i + 1 : i + 4] + paths[max(0, i - 3) : i]
        neighbours = [each for each in near if each.parent == path.parent]
        yield Case(f"files/{path.relative_to(SHARED)}", file_steps(old, path, neighbours))


def recording_steps(base: list[Path], new: list[Path], flags: list[str]) -> Iterator[Step]:
    for side, paths in (("base", base), ("new", new)):
        yield Write({f"{side}/{i:03}{p.suffix}": p.read_text() for i, p in enumerate(paths)})
    yield report("diff", "base", "new", *flags)


def recordings() -> Iterator[Case]:
    """Each recorded run, against the unchanged runs before the three that it was made with."""
    folder = SHARED / "corpus/noise"
    table = list(csv.DictReader((folder / "runs.tsv").read_text().splitlines(), delimiter="\t"))
    for kind, metric, limit, sizes in (
        ("bench", "cpu_time", "5%", [(1, 1), (20, 1), (20, 3)]),
        ("profile", "self", "1pt", [(1, 1), (20, 1)]),
    ):
        rows = [row for row in table if row["file"].startswith(kind)]
        paths = [folder / row["file"] for row in rows]
        flags = ["--metric", metric, "--max-regression", limit]
        for past, repeats in sizes:
            for at in range(0, len(rows), repeats):
                earlier = [(at // 3 * 3 + i) % len(rows) for i in range(3, len(rows))]
                base = [paths[i] for i in earlier if rows[i]["slowed"] == "-"][-past:]
                steps = recording_steps(base, paths[at : at + repeats], flags)
                yield Case(f"noise/{kind}-{past}v{repeats}/{at}", steps)


def direction(name: str) -> int:
    return -1 if name.endswith("/s") else 1


def trend(around: list[Run], name: str) -> str:
    """Whether a benchmark is `steady` across 21 runs, `stepped` at the middle one, or neither."""
    if not all(name in run for run in around):
        return ""
    costs = [direction(name) * math.log(run[name]) for run in around]
    left, right = costs[:10], costs[11:]
    start, end = median(left), median(right)
    scatter = 1.4826 * median([abs(x - start) for x in left] + [abs(x - end) for x in right])
    if abs(end - start) <= max(math.log(1.03), scatter):
        return "steady"
    rise = min(end, *costs[10:16]) - start
    sudden = left[-1] - start < rise / 2
    return "stepped" if sudden and rise >= max(math.log(1.2), 3 * scatter) else ""


def history_steps(path: Path, thinning: int) -> Iterator[Step]:
    """Judges real steps, and forty evenly spaced runs both as they are and made slower."""

    def text(run: Run) -> str:
        units = {1: "ns", -1: "ops/s"}
        return json.dumps([{"name": k, "unit": units[direction(k)], "value": run[k]} for k in run])

    lines = [line.split("\t")[1:] for line in path.read_text(encoding="utf-8").splitlines()]
    names = [f"b{i}" + "/s" * (better == "higher") for i, better in enumerate(lines[2])]
    runs = [{name: float(cell) for name, cell in zip(names, line) if cell} for line in lines[3:]]
    points = sorted({30 + i * (len(runs) - 40) // 40 for i in range(40)})[::thinning]
    for at in range(30, len(runs) - 10):
        run = runs[at]
        trends = {name: trend(runs[at - 10 : at + 11], name) for name in run}
        steady = [name for name in run if trends[name] == "steady"]
        slowdowns: list[tuple[list[str], int]] = [([], 0)]
        if steady and at in points:
            slowdowns += [([steady[at * 7919 % len(steady)]], by) for by in (10, 20, 50, 100)]
            slowdowns += [(list(run), 50)]
        elif "stepped" not in trends.values():
            continue
        yield Write({f"base/{i:03}.json": text(runs[at - 30 + i]) for i in range(30)})
        for slowed, percent in slowdowns:
            changed = {name: run[name] * (1 + percent / 100) ** direction(name) for name in slowed}
            yield Write({"new/000.json": text(run | changed)})
            yield report(
                "diff", "base", "new", "--max-regression", "10%", "--partial", "--jobs", "1"
            )


def noise(all_histories: bool) -> Iterator[Case]:
    yield from recordings()
    for path in sorted(SHARED.glob("corpus/histories/*.tsv")):
        if path.name != "SOURCES.tsv":
            yield Case(f"noise/{path.stem}", history_steps(path, 1 if all_histories else THINNING))


def copy_of(folder: Path) -> Write:
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return Write({str(path.relative_to(folder)): path.read_text() for path in paths})


def examples() -> Iterator[Case]:
    regressed = copy_of(ROOT / "examples/regressed")
    checks = [report("check"), report("check", "--all"), Noworse(["check", "--tree"])]
    checks += [Noworse(["check", "--format", "markdown"]), Noworse(["accept"]), report("check")]
    yield Case("examples/regressed", [regressed, *checks])

    measured = {
        "complexity.txt": "complexity",
        "bench.json": "benchmarks",
        "profile.txt": "profile",
    }
    for name, pack in measured.items():
        steps = diffs(f"before/{name}", f"after/{name}", pack)
        yield Case(f"examples/{name}", [regressed, report("show", f"after/{name}"), *steps])

    # The examples that need a compiler are given files like those that their Makefiles write.
    before, after = (copy_of(ROOT / "examples/regressed" / s).files for s in ("before", "after"))
    built = [Write({f"build/{name}": side[name] for name in side}) for side in (before, after)]
    size = "text\tdata\tbss\tdec\thex\tfilename\n1500\t{0}\t8\t{1}\t{1:x}\tbuild/checksum\n"
    sizes = [Write({"build/size.txt": size.format(data, data + 1508)}) for data in (600, 270000)]
    for name, (first, second) in (("cpp", built), ("binary-size", sizes)):
        rules = Write({"noworse.yaml": (ROOT / "examples" / name / "noworse.yaml").read_text()})
        gate: list[Step] = [first, Noworse(["accept"]), report("check"), second, report("check")]
        yield Case(f"examples/{name}", [rules, *gate])

    latency = Write({"latency.csv": "name,p50 (ms)\nlogin,3.5\nlist,4\n"})
    yield Case("examples/init", [built[0], latency, Noworse(["init", "--github"])])
    saved = Write({"fail.json": (ROOT / "tests/golden/render/fail.json").read_text()})
    formats = ("json", "text", "markdown", "sarif", "junit", "github")
    renders = [Noworse(["report", "fail.json", "--format", name]) for name in formats]
    yield Case("examples/report", [saved, *renders])
