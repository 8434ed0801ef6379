"""Checks that all of an earlier release's interface is still there, whatever the verdicts are."""

import json
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .release import ROOT
from .replay import Outcome

JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
# Only a wrong result had these. docs/compatibility.md gives the reasons, under "Upgrading".
CORRECTED = (".results[].suppressions",)


def command_line(binary: Path) -> Iterator[str]:
    def listed(pattern: str, *command: str) -> list[str]:
        text = subprocess.run([binary, *command, "--help"], capture_output=True, text=True).stdout
        return re.findall(pattern, text.partition("Examples:")[0], re.MULTILINE)

    flag = r"^  (--[\w-]+)"
    yield from (f"flag {name}" for name in listed(flag))
    for command in listed(r"^  ([a-z][\w-]*)(?:  |$)"):
        yield f"command {command}"
        yield from (f"flag {command} {name}" for name in listed(flag, command))


def rule_keys(tree: Path) -> Iterator[str]:
    """Each key and fixed value by its path in a rules file, however the schema is arranged."""
    schema = json.loads((tree / "schema/noworse.schema.json").read_text())

    def walk(node: Any, path: str) -> Iterator[str]:
        if not isinstance(node, dict):
            return
        if "$ref" in node:
            _, section, name = node["$ref"].split("/")
            yield from walk(schema[section][name], path)
        yield from (f"key {path}: {value}" for value in node.get("enum", []))
        for key, inner in node.get("properties", {}).items():
            yield f"key {path}.{key}"
            yield from walk(inner, f"{path}.{key}")
        yield from walk(node.get("items"), f"{path}[]")
        yield from walk(node.get("additionalProperties"), f"{path}.*")
        for inner in node.get("anyOf", []) + node.get("oneOf", []) + node.get("allOf", []):
            yield from walk(inner, path)

    return walk(schema, "")


def action_keys(tree: Path) -> Iterator[str]:
    text = (tree / "action.yml").read_text()
    for kind, block in re.findall(r"^(input|output)s:\n((?:[ #].*\n|\n)*)", text, re.MULTILINE):
        yield from (f"Action {kind} {key}" for key in re.findall(r"(?m)^  ([\w-]+):", block))


class Fields:
    """How often each path of the JSON was written, with each type."""

    def __init__(self) -> None:
        self.types: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, value: Any, path: str) -> None:
        self.types[path][JSON_TYPES.get(type(value), "number")] += 1
        if isinstance(value, dict):
            for key, inner in value.items():
                self.add(inner, f"{path}.{key}")
        elif isinstance(value, list):
            for inner in value:
                self.add(inner, f"{path}[]")

    def promises(self) -> Iterator[str]:
        for path, counts in self.types.items():
            yield f"field {path}"
            if kinds := sorted(set(counts) - {"null"}):
                yield f"field {path} as {' or '.join(kinds)}"
            parent = self.types.get(path.rpartition(".")[0], Counter())
            if not path.endswith("[]") and parent["object"] == sum(counts.values()):
                yield f"field {path} in every object"


def compare(old: Path, new: Path, outcomes: Iterable[Outcome]) -> int:
    """Prints what the new release lacks, and returns how much that is."""
    before, after = set(command_line(old)), set(command_line(new))
    if not before:
        raise ValueError(f"{old} --help lists no command")
    if tree := next((each for each in old.parents if (each / "action.yml").exists()), None):
        before.update(rule_keys(tree), action_keys(tree))
        after.update(rule_keys(ROOT), action_keys(ROOT))
    else:
        print(f"keys of the rules and the Action: skipped, since {old} is in no source tree")
    old_fields, new_fields = Fields(), Fields()
    for outcome in outcomes:
        for fields, seen in ((old_fields, outcome.old), (new_fields, outcome.new)):
            if "json" in seen:
                fields.add(seen["json"], outcome.arguments[0])
    before.update(old_fields.promises())
    after.update(new_fields.promises())
    lost = sorted(each for each in before - after if not any(part in each for part in CORRECTED))
    for promise in lost:
        print(f"lost: {promise}")
    kinds = Counter(promise.split()[0] for promise in before)
    mix = ", ".join(f"{kind} {count}" for kind, count in sorted(kinds.items()))
    print(f"interface: {len(lost)} of {len(before)} promises are broken ({mix})")
    return len(lost)
