"""Plays a case's steps for two binaries, each in a folder of its own."""

import json
import os
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Optional, Union

from .differences import Difference

BRANCH = "noworse-baselines"
STORING_VERBS = ("accept", "record", "prune", "init")
TIMEOUT_SECONDS = 120


class Write(NamedTuple):
    """Gives each file its text, or removes it for None."""

    files: Mapping[str, Optional[str]]


class Git(NamedTuple):
    arguments: list[str]


class Noworse(NamedTuple):
    arguments: list[str]


Step = Union[Write, Git, Noworse]


class Case(NamedTuple):
    name: str  # AREA/...
    steps: Iterable[Step]


@dataclass
class Outcome:
    """What one call gave on each side: `status`, `stderr`, `json` or `stdout`, and `stored`."""

    case: str
    arguments: list[str]
    old: dict[str, Any]
    new: dict[str, Any]
    differences: list[Difference] = field(default_factory=list)

    def ending(self) -> str:
        verdict: Optional[str] = self.old.get("json", {}).get("verdict")
        return verdict or {0: "done", 1: "fail", 2: "refused"}.get(self.old["status"], "crashed")


def report(*arguments: str) -> Noworse:
    return Noworse([*arguments, "--format", "json"])


class Side:
    """One binary and its copy of the project, cut off from the user's settings and any network."""

    def __init__(self, binary: Path, home: Path) -> None:
        self.binary, self.home, self.project = binary, home, home / "project"
        self.project.mkdir(parents=True)
        (home / ".gitconfig").write_text("[core]\nfsync=none\n[maintenance]\nauto=false\n")
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ALLOW_PROTOCOL": "file",
            "GIT_CEILING_DIRECTORIES": str(home),
        }
        for role in ("GIT_AUTHOR", "GIT_COMMITTER"):
            self.environment[f"{role}_NAME"] = "t"
            self.environment[f"{role}_EMAIL"] = "t@example.com"
            self.environment[f"{role}_DATE"] = "2024-01-01T00:00:00Z"

    def run(self, command: list[str], check: bool) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="backslashreplace",
            timeout=TIMEOUT_SECONDS,
            check=check,
        )

    def write(self, files: Mapping[str, Optional[str]]) -> None:
        for name, text in files.items():
            path = self.project / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            if text is not None:
                path.write_text(text, encoding="utf-8")

    def stored(self) -> dict[str, list[str]]:
        """The lines of every file, and the blob ids on the local and the remote branch."""
        found = {}
        for folder, folders, names in os.walk(self.project):
            folders[:] = set(folders) - {".git"}
            for path in (Path(folder, name) for name in names):
                text = path.read_bytes().decode(errors="backslashreplace")
                found[str(path.relative_to(self.project))] = text.split("\n")
        for repository in (".git", "../origin.git"):
            if (self.project / repository / "refs/heads" / BRANCH).exists():
                tree = self.run(["git", "--git-dir", repository, "ls-tree", "-r", BRANCH], True)
                found[f"{repository}:{BRANCH}"] = tree.stdout.splitlines()
        return found

    def call(self, arguments: list[str]) -> dict[str, Any]:
        done = self.run([str(self.binary), *arguments], check=False)
        out, err = (text.replace(str(self.home), "~") for text in (done.stdout, done.stderr))
        seen: dict[str, Any] = {"status": done.returncode}
        try:
            seen["json"] = json.loads(out)
        except ValueError:
            seen["stdout"] = out.splitlines()
        seen["stderr"] = err.splitlines()
        if arguments[0] in STORING_VERBS:
            seen["stored"] = self.stored()
        return seen


def replay(case: Case, folder: Path, old: Path, new: Path) -> Iterator[Outcome]:
    sides = Side(old, folder.resolve() / "old"), Side(new, folder.resolve() / "new")
    for step in case.steps:
        if isinstance(step, Noworse):
            before, after = (side.call(step.arguments) for side in sides)
            yield Outcome(case.name, step.arguments, before, after)
            continue
        for side in sides:
            if isinstance(step, Write):
                side.write(step.files)
            else:
                side.run(["git", *step.arguments], check=True)
