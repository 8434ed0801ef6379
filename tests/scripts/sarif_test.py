#!/usr/bin/python3
"""Checks SARIF against its schema, and against the stricter rules of GitHub's code scanning."""

import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile

ROOT = pathlib.Path(__file__).resolve().parents[2]
SHARED = pathlib.Path(os.environ.get("NOWORSE_SHARED", ROOT.parent / "shared"))
SCHEMA = SHARED / "github" / "sarif-schema-2.1.0.json"


def skip(reason):
    print(f"skipped: {reason}")
    sys.exit(77)


def sarif_of(report):
    with tempfile.NamedTemporaryFile("w") as saved:
        json.dump(report, saved)
        saved.flush()
        command = [sys.argv[1], "report", saved.name, "--format", "sarif"]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def check_for_github(sarif):
    (run,) = sarif["runs"]
    rules = run["tool"]["driver"]["rules"]
    for rule in rules:
        assert rule["id"] and rule["help"]["text"]
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
    fingerprints = set()
    for result in run["results"]:
        assert result["ruleId"] in [rule["id"] for rule in rules]
        assert result["message"]["text"] and result["level"] in ("error", "warning", "note")
        place = result["locations"][0]["physicalLocation"]
        assert re.fullmatch(r"[\w.~%-][\w.~%/-]*", place["artifactLocation"]["uri"], re.ASCII)
        for key in ("startLine", "startColumn", "endLine", "endColumn"):
            assert place["region"][key] >= 1
        fingerprints.add(result["partialFingerprints"]["primaryLocationLineHash"])
    assert len(fingerprints) == len(run["results"])


def main():
    if not SCHEMA.exists():
        skip(f"{SCHEMA} is absent")
    try:
        import jsonschema
    except ImportError:
        skip("python3-jsonschema is not installed")

    def report(verdict, errors=(), findings=()):
        return {"schema": 1, "verdict": verdict, "errors": errors, "findings": findings}

    failure = {"status": "fail", "change": "regressed", "name": "f"}
    odd = {**failure, "rule": "{0}" * 900, "name": "\x1b[0m", "file": "a b/é#?.c"}
    many = [{**failure, "name": f"f{i}"} for i in range(5100)]
    validator = jsonschema.Draft4Validator(json.loads(SCHEMA.read_text()))
    for saved, results in [
        (json.loads((ROOT / "tests/golden/render/fail.json").read_text()), 5),
        (report("pass"), 0),
        (report("error", errors=["a.txt:3: cut off"]), 1),
        (report("fail", findings=[failure, odd]), 2),
        (report("fail", findings=many), 5000),
    ]:
        sarif = sarif_of(saved)
        check_for_github(sarif)
        assert len(sarif["runs"][0]["results"]) == results
        del sarif["runs"][0]["results"][10:]  # The rest are alike, and validation is slow.
        validator.validate(sarif)


if __name__ == "__main__":
    main()
