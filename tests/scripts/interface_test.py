#!/usr/bin/python3
"""Nothing that a release offered is gone.

tests/data/released.txt lists it. After a release, `interface_test.py BINARY --list` prints the
lines to add.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def command_line(binary):
    def help_of(*command):
        done = subprocess.run([binary, *command, "--help"], capture_output=True, text=True)
        return done.stdout.partition("Examples:")[0]

    for command in ["", *re.findall(r"(?m)^  ([a-z][\w-]*)(?:  |$)", help_of())]:
        for flag in re.findall(r"(?m)^  (--[\w-]+)", help_of(*command.split())):
            yield f"flags of noworse {command}".strip(), flag


def rule_keys():
    schema = json.loads((ROOT / "schema/noworse.schema.json").read_text())

    def walk(node, path):
        if not isinstance(node, dict):
            return
        if "$ref" in node:
            yield from walk(schema["definitions"][node["$ref"].split("/")[-1]], path)
        for value in node.get("enum", []):
            yield f"values of {path}", json.dumps(value).strip('"')
        for key, inner in node.get("properties", {}).items():
            yield f"keys of {path or '.'}", key
            yield from walk(inner, f"{path}.{key}")
        yield from walk(node.get("items"), path)
        yield from walk(node.get("additionalProperties"), f"{path}.*")
        for inner in node.get("anyOf", []) + node.get("oneOf", []) + node.get("allOf", []):
            yield from walk(inner, path)

    return walk(schema, "")


def action_keys():
    text = (ROOT / "action.yml").read_text()
    for kind, block in re.findall(r"(?m)^(inputs|outputs):\n((?:[ #].*\n|\n)*)", text):
        for key in re.findall(r"(?m)^  ([\w-]+):", block):
            yield f"{kind} of the Action", key


def json_fields(binary):
    """Most fields are in the goldens, which another test holds to the code."""

    def walk(value, path):
        if isinstance(value, dict):
            for key, inner in value.items():
                yield f"fields of {path}", key
                yield from walk(inner, f"{path}.{key}")
        elif isinstance(value, list):
            for inner in value:
                yield from walk(inner, path)

    for golden in sorted((ROOT / "tests/golden/render").glob("*.json")):
        name = "report" if golden.stem == "fail" else golden.stem
        yield from walk(json.loads(golden.read_text()), name)
    lint = ["diff", os.devnull, "-", "--input-format=diagnostics", "--max-regression=0"]
    for arguments in (["check"], lint):
        done = subprocess.run(
            [binary, *arguments, "--format=json"],
            cwd=ROOT / "examples/regressed",
            env={"PATH": os.environ["PATH"]},
            input=b"a.c:1:1: warning: unused\n",
            capture_output=True,
        )
        yield from walk(json.loads(done.stdout), "report")


def input_formats(binary):
    script = subprocess.run([binary, "--generate", "fish"], capture_output=True, text=True).stdout
    for name in re.search(r"-l input-format -x -a '([^']*)'", script)[1].split():
        yield "input formats", name


def main():
    binary = Path(sys.argv[1]).resolve()
    offered = defaultdict(set)
    for place, name in [
        *command_line(binary),
        *input_formats(binary),
        *rule_keys(),
        *action_keys(),
        *json_fields(binary),
    ]:
        offered[place].add(name)
    if "--list" in sys.argv:
        for place, names in sorted(offered.items()):
            print(f"{place}: {' '.join(sorted(names))}")
        return 0

    lost = []
    for line in (ROOT / "tests/data/released.txt").read_text().splitlines():
        place, _, names = line.partition(": ")
        lost += [f"{place}: {name}" for name in names.split() if name not in offered[place]]
    print(*(f"gone from the {each}" for each in lost), sep="\n")
    return 1 if lost else 0


if __name__ == "__main__":
    sys.exit(main())
