"""The Action's main step: judges, records, publishes the reports, and only then fails."""

from __future__ import annotations

import base64
import glob
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from comment import has_news, keep_comment
from github_api import ApiError, GitHub
from job import Event, InputError, Inputs, annotate, set_output

REPORT_SUFFIXES = {
    "json": "json",
    "markdown": "md",
    "html": "html",
    "sarif": "sarif",
    "junit": "xml",
}
# The flags in `args` that say what is read and how, and so hold for `record` too.
READING_FLAGS = (
    "--source",
    "--input-format",
    "--columns",
    "--name-column",
    "--group-column",
    "--event",
    "--decimal-mark",
)
COULD_NOT_JUDGE = 2


def has_accept_label(inputs: Inputs, event: Event, github: GitHub) -> bool:
    if not inputs.accept_label or event.pull_number is None:
        return False
    try:
        # A job that is run again gets its old event, which lacks a label added since.
        labels = github.pull_request(event.pull_number).get("labels")
    except ApiError as error:
        labels = event.field("pull_request.labels")
        if labels is None:
            annotate("warning", f"Cannot read the labels ({error}); grant `pull-requests: read`.")
    return any(label["name"].lower() == inputs.accept_label.lower() for label in labels or [])


def environment_for_noworse(inputs: Inputs, verb: str) -> dict[str, str]:
    """Lets git use the checkout, and keeps the token from any command that the rules file names."""
    environment = {name: value for name, value in os.environ.items() if name != "INPUT_TOKEN"}

    def configure_git(key: str, value: str) -> None:
        count = int(environment.get("GIT_CONFIG_COUNT") or 0)
        environment[f"GIT_CONFIG_KEY_{count}"] = key
        environment[f"GIT_CONFIG_VALUE_{count}"] = value
        environment["GIT_CONFIG_COUNT"] = str(count + 1)

    configure_git("safe.directory", os.environ["GITHUB_WORKSPACE"])  # For jobs in containers.
    measures = inputs.values_in_args("--retry") or inputs.values_in_args("--settle")
    trusted = verb == "record" or (verb == "check" and not measures)
    if inputs.token and trusted:
        key = f"http.{os.environ['GITHUB_SERVER_URL']}/.extraheader"
        asked = subprocess.run(
            ["git", "config", key], env=environment, capture_output=True, check=False
        )
        if not asked.stdout:  # actions/checkout left no credentials.
            secret = base64.b64encode(f"x-access-token:{inputs.token}".encode()).decode()
            configure_git(key, f"AUTHORIZATION: basic {secret}")
    return environment


def call_noworse(inputs: Inputs, arguments: list[str]) -> int:
    command = [os.environ["NOWORSE_BINARY"], *arguments]
    environment = environment_for_noworse(inputs, verb=arguments[0])
    status = subprocess.run(command, env=environment, check=False).returncode
    return status if status in (0, 1) else COULD_NOT_JUDGE


def gate_arguments(inputs: Inputs, event: Event, github: GitHub) -> list[str]:
    if inputs.mode == "report":
        paths = sorted(glob.glob(inputs.reports, recursive=True))
        if not paths:
            raise InputError(f"`reports` is {inputs.reports!r}, which matches no file")
        return ["report", *(os.path.abspath(path) for path in paths)]
    if event.name == "pull_request_target":
        raise InputError("`pull_request_target` checks out the base; run on `pull_request`")
    arguments = [inputs.mode, *inputs.selection()]
    if inputs.trust_base and event.proposes_change:
        arguments.append("--trust=@base")
    if has_accept_label(inputs, event, github):
        arguments.append("--waive=*")
        if not inputs.values_in_args("--reason"):
            arguments.append(f"--reason=the pull request has the label {inputs.accept_label}")
    return arguments


def record(inputs: Inputs) -> int:
    flags = [f"{flag}={value}" for flag in READING_FLAGS for value in inputs.values_in_args(flag)]
    status = call_noworse(inputs, ["record", "--push", *inputs.selection(), *flags])
    if status != 0:
        annotate("error", "This commit's measurements were not published; the log says why.")
    return status


def announce_new_sources(report: Any) -> None:
    for note in report["notes"]:
        if "no baseline" in note:
            annotate("notice", note)


def gate(inputs: Inputs, event: Event) -> int:
    github = GitHub(os.environ["GITHUB_API_URL"], os.environ["GITHUB_REPOSITORY"], inputs.token)
    folder = Path(tempfile.mkdtemp(prefix="noworse-", dir=os.environ["RUNNER_TEMP"]))
    paths = {name: folder / f"report.{suffix}" for name, suffix in REPORT_SUFFIXES.items()}
    reports = [f"--report={name}={path}" for name, path in paths.items()]
    arguments = gate_arguments(inputs, event, github)
    status = call_noworse(inputs, [*arguments, "--format=github", *reports, *inputs.args])
    if not all(path.exists() for path in paths.values()):
        raise InputError("noworse wrote no report; the log says why")

    report = json.loads(paths["json"].read_text(encoding="utf-8"))
    for name, value in {"verdict": report["verdict"], "folder": folder, **paths}.items():
        set_output(name, value)
    announce_new_sources(report)
    if inputs.comment != "never":
        markdown = paths["markdown"].read_text(encoding="utf-8")
        keep_comment(inputs, event, github, markdown, has_news(report))

    if event.name == "workflow_run" and inputs.mode == "report":
        return 0  # The run that made the reports has passed or failed by them.
    if event.is_push_to_default_branch:
        recorded = record(inputs) if inputs.mode == "check" else 0
        return max(recorded, status if inputs.fail_on_push else 0)
    return status


def main() -> int:
    try:
        return gate(Inputs.read(), Event.read())
    except (InputError, OSError) as error:
        annotate("error", str(error))
        set_output("verdict", "error")
        return COULD_NOT_JUDGE


if __name__ == "__main__":
    sys.exit(main())
