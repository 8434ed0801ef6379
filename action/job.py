"""What the runner gives the step, and takes from it: inputs, the event, outputs, annotations."""

from __future__ import annotations

import argparse
import fnmatch
import hashlib
import json
import os
import re
import shlex
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A merge queue names an entry's pull request, and what it is built on, only in its branch's name.
QUEUE_BRANCH = re.compile(r"/pr-(?P<number>\d+)-(?P<base>[0-9a-f]+)$")


class InputError(Exception):
    pass


def annotate(level: str, message: str) -> None:
    text = "".join(c if c.isprintable() else " " for c in message)
    print(f"::{level} title=noworse::{text.replace('%', '%25').replace('##[', '## [')}", flush=True)


def set_output(name: str, value: object) -> None:
    delimiter = uuid.uuid4().hex
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        outputs.write(f"{name}<<{delimiter}\n{value}\n{delimiter}\n")


def read_input(name: str, *choices: str) -> str:
    value = os.environ.get("INPUT_" + name.upper().replace("-", "_"), "").strip()
    if choices and value not in choices:
        raise InputError(f"`{name}` is {value!r}; expected one of {', '.join(choices)}")
    return value


@dataclass(frozen=True)
class Inputs:
    config: str
    mode: str
    measure: bool
    testbed: str
    fail_on_push: bool
    record_branches: list[str]
    trust_base: bool
    accept_label: str
    comment: str
    comment_key: str
    reports: str
    args: list[str]
    token: str

    @staticmethod
    def read() -> Inputs:
        try:
            args = shlex.split(read_input("args"))
        except ValueError as error:
            raise InputError(f"`args` cannot be split into words: {error}") from None
        comment = read_input("comment", "auto", "on-failure", "always", "never", "true", "false")
        return Inputs(
            config=read_input("config") or "noworse.yaml",
            mode=read_input("mode", "check", "run", "report", "affected", "history"),
            measure=read_input("measure", "true", "false") == "true",
            testbed=read_input("testbed"),
            fail_on_push=read_input("on-push", "report", "check") == "check",
            record_branches=read_input("record-branches").replace(",", " ").split(),
            trust_base=read_input("trust-base", "true", "false") == "true",
            accept_label=read_input("accept-label"),
            comment={"true": "auto", "false": "never"}.get(comment, comment),
            comment_key=read_input("comment-key"),
            reports=read_input("reports"),
            args=args,
            token=read_input("token"),
        )

    def selection(self) -> list[str]:
        return [f"--config={self.config}"] + ([f"--testbed={self.testbed}"] if self.testbed else [])

    def values_in_args(self, flag: str) -> list[str]:
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument(flag, dest="values", action="append", nargs="?", default=[])
        return list(parser.parse_known_args(self.args)[0].values)

    def records(self, ref: str | None) -> bool:
        """Whether `record-branches` has the branch."""
        return any(
            fnmatch.fnmatchcase(ref or "", f"refs/heads/{glob}") for glob in self.record_branches
        )

    def marker(self) -> str:
        key = self.comment_key or "\n".join([self.mode, self.config, self.testbed])
        return f"<!-- noworse {hashlib.sha256(key.encode()).hexdigest()[:16]} -->"


@dataclass(frozen=True)
class Event:
    name: str
    payload: Any

    @staticmethod
    def read() -> Event:
        text = Path(os.environ["GITHUB_EVENT_PATH"]).read_text(encoding="utf-8")
        return Event(os.environ["GITHUB_EVENT_NAME"], json.loads(text))

    def field(self, path: str) -> Any:
        """The value at a dotted path, or None."""
        value = self.payload
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    @property
    def proposes_change(self) -> bool:
        return self.name in ("pull_request", "merge_group")

    @property
    def is_push_to_default_branch(self) -> bool:
        default = f"refs/heads/{self.field('repository.default_branch')}"
        return self.name == "push" and bool(self.field("ref") == default)

    @property
    def is_push_of_tag(self) -> bool:
        return self.name == "push" and str(self.field("ref")).startswith("refs/tags/")

    @property
    def pull_number(self) -> int | None:
        queued = QUEUE_BRANCH.search(self.field("merge_group.head_ref") or "")
        number = queued["number"] if queued else self.field("pull_request.number")
        return int(number) if number else None
