"""Random projects in git: a history on main, and then changes that are judged against it."""

import copy
import json
from collections.abc import Iterator
from random import Random
from typing import Any, Optional

from .replay import BRANCH, Case, Git, Noworse, Step, Write, report
from .rules import Keys, edited, policy, some
from .sources import KINDS, Source

CHANGES = 6
RULES_PER_CHANGE = 3
GLOBS = ["parse_*", "*_head", "read_body"]
SOURCE_EDITS: list[Keys] = [
    {"setup": "make", "run": "make measure"},
    {"metrics": ["complexity", "time", "self*"]},
    {"baselines": {"history": 2}},
]


class Project:
    """Its steps depend on the seed alone, and never on what a binary answers."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = Random(seed)
        names = rng.sample([*KINDS, "bench"], rng.choice([1, 1, 2, 2, 3]))
        self.sources = [KINDS[name](rng, name) for name in dict.fromkeys(names)]
        stores = [{"dir": "baselines"}, {"branch": BRANCH, "remote": "origin"}]
        self.store: Keys = rng.choice(stores) | some(
            rng, history=(0.2, [1, 4]), max_distance=(0.1, [0, 2]), per_testbed=(0.2, [False])
        )
        self.on_branch = "branch" in self.store
        if len(self.sources) > 1 and self.chance(0.2):
            self.sources[-1].settings["baselines"] = {"dir": "kept"}
        self.testbed = ["--testbed", "arm"] * self.chance(0.25)
        self.pushes = self.on_branch and self.chance(0.25)
        self.included = self.chance(0.2)
        self.refs: list[Any] = []
        self.policy = policy(rng, self.sources, self.refs)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def flags(self, **flags: tuple[float, list[Any]]) -> list[str]:
        """Some of the flags. A value of "" stands for a flag that takes none."""
        chosen = some(self.rng, **flags).items()
        return [f"--{k.replace('_', '-')}" + (f"={v}" if v != "" else "") for k, v in chosen]

    def rules(self, keys: Keys) -> Write:
        """JSON is YAML, so the files are written as that."""
        sources = {source.name: source.settings for source in self.sources}
        head = {"version": 1, "baselines": self.store, "sources": sources}
        body = {"include": [{"file": "team.yaml"}]} if self.included else keys
        files = {"noworse.yaml": head | body, "team.yaml": keys if self.included else {}}
        return Write({name: json.dumps(value, indent=1) for name, value in files.items()})

    def measure(self, edits: int, flawed: bool = False) -> Write:
        files: dict[str, Optional[str]] = {}
        for _ in range(edits):
            self.rng.choice(self.sources).change()
        for source in self.sources:
            files |= source.files(flawed and self.chance(0.7))
        return Write(files)

    def commit(self, message: str) -> list[Step]:
        return [Git(["add", "-A"]), Git(["commit", "-q", "--allow-empty", "-m", message])]

    def store_with(self, verb: str, *flags: str) -> Noworse:
        return Noworse([verb, *flags, *self.testbed, *["--push"] * self.pushes])

    def names(self) -> list[str]:
        return [source.name for source in self.sources]

    def history(self) -> Iterator[Step]:
        yield Git(["init", "-q", "--template=", "-b", "main"])
        if self.pushes:
            yield Git(["init", "-q", "--template=", "--bare", "-b", "main", "../origin.git"])
            yield Git(["remote", "add", "origin", "../origin.git"])
        yield Write({".gitignore": "out/\nruns/\nsaved/\n"})
        yield self.rules(self.policy)
        yield from self.commit("start")
        length = self.rng.choice([1, 2, 3, 5, 7, 10, 18])
        for i in range(length):
            measured = self.measure(self.chance(0.25) * self.rng.randint(1, 3))
            yield measured
            yield Write({f"runs/{p}/{i:02}": text for p, text in measured.files.items()})
            if i == 0 and self.chance(0.1):
                yield report("check", *self.flags(allow_missing_baseline=(0.7, ["", "bench"])))
            accepts = self.chance(0.7 if i == 0 else 0.1)
            yield self.store_with("accept" if accepts else "record")
            if self.chance(0.1):
                yield self.measure(0)
                yield self.store_with("record")
            yield from self.commit(f"run {i}")
            if i == 0 or self.chance(0.1):
                yield Git(["tag", f"v{i}"])
        self.refs = ["v0", {"tag": "v*"}, {"ref": "main"}]

    def check(self, save_as: str) -> Noworse:
        flags = self.flags(
            base=(0.6, ["main"]),
            trust=(0.12, ["main", "v0", "@base"]),
            source=(0.15, self.names()),
            partial=(0.15, [""]),
            all=(0.35, [""]),
            strict=(0.1, [""]),
            allow_missing_baseline=(0.05, ["", *self.names()]),
            tree=(0.1, [""]),
            waive=(0.12, ["r0", "r*:parse_*", "*", "*:read_*"]),
        )
        flags += ["--reason=agreed"] * any(flag.startswith("--waive") for flag in flags)
        return report("check", *flags, *self.testbed, f"--report=json=saved/{save_as}.json")

    def diff(self, source: Source, new: str) -> Iterator[Step]:
        """Compares a file with its earlier runs, under a limit, a rules file or neither."""
        metric = self.rng.choice(source.metrics)
        limit = self.rng.choice([each for each in metric.regressions if not isinstance(each, list)])
        keys = policy(self.rng, [source], [])
        yield Write({"saved/rules.yaml": json.dumps(keys, indent=1)})
        gates = [[], [f"--metric={metric.name}", f"--max-regression={limit}"]]
        flags = self.rng.choice([*gates, ["--rules=saved/rules.yaml"]])
        flags += self.flags(match=(0.2, GLOBS)) if flags in gates else []
        flags += self.flags(all=(0.4, [""]), partial=(0.2, [""]))
        if "columns" in source.settings:
            flags.append("--columns=" + ",".join(source.settings["columns"]))
        yield report("diff", f"runs/{new}", new, *flags)

    def accept(self) -> Noworse:
        flags = self.flags(
            source=(0.3, self.names()),
            match=(0.3, GLOBS),
            partial=(0.2, [""]),
            improved=(0.3, [""]),
            force=(0.2, [""]),
        )
        return self.store_with("accept", *flags)

    def change(self, number: int) -> Iterator[Step]:
        """A topic branch that edits the program, and maybe the rules or the baselines."""
        on_main = self.sources
        self.sources = copy.deepcopy(on_main, {id(self.rng): self.rng})
        yield Git(["checkout", "-q", "-f", "-b", f"topic{number}", "main"])
        measured = self.measure(self.rng.choice([0, 1, 2, 3, 6]), flawed=self.chance(0.15))
        yield measured
        if self.chance(0.1):
            source = self.rng.choice(self.sources)
            source.settings |= self.rng.choice(SOURCE_EDITS)
        yield self.rules(self.policy)
        if self.chance(0.08):
            yield Write({f"baselines/{self.rng.choice(self.names())}.txt": None})
        if self.chance(0.4):
            yield from self.commit(f"change {number}")
            yield self.accept() if self.chance(0.8) else self.store_with("record")
            yield from self.commit("store")
            if self.chance(0.3):
                yield self.measure(1)
        yield self.check(str(number))
        for _ in range(RULES_PER_CHANGE):
            fresh = policy(self.rng, self.sources, self.refs)
            yield self.rules(edited(self.rng, self.policy, fresh) if self.chance(0.3) else fresh)
            yield self.check(str(number))
        if self.chance(0.15):
            yield Git(["mv", "noworse.yaml", "moved.yaml"])
            yield report("check", "--config=moved.yaml", "--base=main", *self.testbed)
        source = self.rng.choice(self.sources)
        yield from self.diff(source, next(p for p in measured.files if p.startswith(source.path)))
        self.sources = on_main

    def review(self) -> Iterator[Step]:
        """The verbs that read saved reports or the whole history."""
        yield Git(["checkout", "-q", "-f", "main"])
        for count in (1, 3):
            saved = [f"saved/{n}.json" for n in self.rng.sample(range(CHANGES), count)]
            flags = self.flags(expect=(0.2, [3]), all=(0.3, [""]), strict=(0.2, [""]))
            yield report("report", *saved, *flags)
        for _ in range(2):
            flags = self.flags(source=(0.3, self.names()), last=(0.2, [3, 8]), all=(0.5, [""]))
            yield report("backtest", *flags, *self.testbed)
            yield report("history", *flags, *self.flags(match=(0.3, GLOBS)), *self.testbed)
            yield self.rules(policy(self.rng, self.sources, self.refs))
        yield self.rules(self.policy)
        yield self.store_with("prune", *self.flags(keep=(1, [1, 3]), source=(0.6, self.names())))
        yield report("history", "--all", *self.testbed)

    def steps(self) -> Iterator[Step]:
        yield from self.history()
        yield Write({"saved/.keep": ""})
        for number in range(CHANGES):
            yield from self.change(number)
        yield from self.review()


def project(seed: int) -> Case:
    return Case(f"generated/{seed}", Project(seed).steps())


def generated(count: int) -> Iterator[Case]:
    return map(project, range(count))
