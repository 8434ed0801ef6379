"""The Action's main step: judges, records, publishes the reports, and only then fails."""

from __future__ import annotations

import glob
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from checkout import Checkout
from comment import calls_for_comment, keep_comment
from github_api import GitHub
from job import Event, InputError, Inputs, annotate, set_output
from labels import has_label, labelled_entries_ahead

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
    "--json",
    "--columns",
    "--name-column",
    "--group-column",
    "--event",
    "--decimal-mark",
)
COULD_NOT_JUDGE = 2


class Step:
    def __init__(self, inputs: Inputs, event: Event) -> None:
        self.inputs, self.event = inputs, event
        self.checkout = Checkout(inputs)
        self.github = GitHub(
            os.environ["GITHUB_API_URL"], os.environ["GITHUB_REPOSITORY"], inputs.token
        )
        self.is_recorded_push = event.is_push_to_default_branch or (
            event.name == "push" and inputs.records(event.field("ref"))
        )

    def run(self) -> int:
        if self.inputs.mode == "report":
            return self.publish_saved()
        if self.inputs.mode == "history":
            return self.write_history()
        if self.event.name == "pull_request_target":
            raise InputError("`pull_request_target` checks out the base; run on `pull_request`")
        return self.list_affected() if self.inputs.mode == "affected" else self.gate()

    def noworse(self, *arguments: str, capture: bool = False) -> tuple[int, str]:
        verb = arguments[0]
        measures = any(re.match("--(measure|retry|settle)(=|$)", each) for each in arguments)
        runs_nothing = verb in ("check", "record", "affected", "history") and not measures
        fetched = {"NOWORSE_FETCHED": "1"} if self.inputs.measure and measures else {}
        done = subprocess.run(
            [os.environ["NOWORSE_BINARY"], *arguments],
            env={**self.checkout.environment(with_token=runs_nothing), **fetched},
            stdout=subprocess.PIPE if capture else None,
            text=True,
            check=False,
        )
        return done.returncode if done.returncode in (0, 1) else COULD_NOT_JUDGE, done.stdout

    def project_flags(self) -> list[str]:
        """noworse takes the base from the event, but knows only the default branch as recorded."""
        flags = self.inputs.selection()
        event = self.event
        if event.is_push_of_tag and self.inputs.records(event.field("base_ref")):
            flags.append("--base=HEAD")
        elif self.is_recorded_push and not event.is_push_to_default_branch:
            before = event.field("before") or ""
            if before.strip("0") and not event.field("forced"):
                flags.append(f"--base={before}")
        return flags

    def trust_flags(self) -> list[str]:
        return ["--trust=@base"] if self.inputs.trust_base and self.event.proposes_change else []

    def label_flags(self) -> list[str]:
        label, number = self.inputs.accept_label, self.event.pull_number
        if not label or number is None:
            return []
        flags = [f"--accept-label={label}"]
        if has_label(label, number, self.github, self.event.field("pull_request.labels")):
            flags.append("--waive=*")
            if not self.inputs.values_in_args("--reason"):
                flags.append(f"--reason=the pull request has the label {label}")
        if self.event.name == "merge_group" and self.inputs.mode == "check":
            ahead = labelled_entries_ahead(label, self.event, self.github, self.checkout)
            flags += [f"--waived={commits}" for commits in ahead]
        return flags

    def flags_in_args(self, *names: str) -> list[str]:
        return [f"{name}={value}" for name in names for value in self.inputs.values_in_args(name)]

    def list_affected(self) -> int:
        flags = [*self.project_flags(), *self.trust_flags()]
        flags += self.flags_in_args("--source", "--base", "--trust")
        status, names = self.noworse("affected", *flags, capture=True)
        if status != 0:
            raise InputError("Cannot tell which sources the change affects; the log says why")
        print("To build:", ", ".join(names.split()) or "nothing")
        set_output("sources", json.dumps(names.split()))
        return 0

    def write_history(self) -> int:
        folder = Path(tempfile.mkdtemp(prefix="noworse-", dir=os.environ["RUNNER_TEMP"]))
        paths = {"html": folder / "index.html", "json": folder / "history.json"}
        reports = [f"--report={name}={path}" for name, path in paths.items()]
        if self.noworse("history", *self.inputs.selection(), *reports, *self.inputs.args)[0] != 0:
            raise InputError("noworse wrote no history; the log says why")
        for name, value in {"folder": folder, **paths}.items():
            set_output(name, value)
        return 0

    def judge(self, *arguments: str) -> tuple[int, Any]:
        """Runs noworse, and publishes its report."""
        folder = Path(tempfile.mkdtemp(prefix="noworse-", dir=os.environ["RUNNER_TEMP"]))
        paths = {name: folder / f"report.{suffix}" for name, suffix in REPORT_SUFFIXES.items()}
        reports = [f"--report={name}={path}" for name, path in paths.items()]
        status, _ = self.noworse(*arguments, "--format=github", *reports, *self.inputs.args)
        if not all(path.exists() for path in paths.values()):
            raise InputError("noworse wrote no report; the log says why")

        report = json.loads(paths["json"].read_text(encoding="utf-8"))
        for name, value in {"verdict": report["verdict"], "folder": folder, **paths}.items():
            set_output(name, value)
        for name in new_sources(report):
            annotate(
                "notice",
                f"{name}: this new source has no baseline yet, so the rules that need one were not"
                " applied",
            )
        if self.inputs.comment != "never":
            markdown = paths["markdown"].read_text(encoding="utf-8")
            create = calls_for_comment(self.inputs, report, failed=status != 0)
            keep_comment(self.inputs, self.event, self.github, markdown, create)
        return status, report

    def status_on_landed(self, status: int) -> int:
        return status if self.inputs.fail_on_push else 0

    def publish_saved(self) -> int:
        # The run that made the reports has passed or failed by them, or died before it made any.
        only_comments = self.event.name == "workflow_run"
        paths = sorted(glob.glob(self.inputs.reports, recursive=True))
        if not paths:
            message = f"`reports` is {self.inputs.reports!r}, which matches no file"
            if not only_comments:
                raise InputError(message)
            annotate("notice", f"{message}, so there is nothing to post")
            set_output("verdict", "error")
            return 0
        status, report = self.judge("report", *(os.path.abspath(path) for path in paths))
        if only_comments:
            return 0
        tags_landed = self.event.is_push_of_tag and report["base"] == os.environ.get("GITHUB_SHA")
        return self.status_on_landed(status) if self.is_recorded_push or tags_landed else status

    def record(self) -> int:
        flags = [*self.project_flags(), *self.flags_in_args(*READING_FLAGS)]
        if self.inputs.values_in_args("--assume-fresh"):
            flags.append("--assume-fresh")
        # The commands run without the token, and the push needs it.
        if self.inputs.measure and self.noworse("record", "--measure", *flags)[0] != 0:
            self.noworse("record", "--push", *flags)
            return COULD_NOT_JUDGE
        return self.noworse("record", "--push", *flags)[0]

    def fetch_for_check(self, flags: list[str]) -> None:
        """A plain `check` runs nothing, so it may have the token. It fetches what it needs."""
        flags = [*flags, *self.flags_in_args("--source", "--base", "--trust")]
        subprocess.run(
            [os.environ["NOWORSE_BINARY"], "check", *flags],
            env=self.checkout.environment(with_token=True),
            capture_output=True,
            check=False,
        )

    def gate(self) -> int:
        flags = [*self.project_flags(), *self.trust_flags(), *self.label_flags()]
        stores = self.inputs.mode == "check"
        if stores and self.inputs.measure:
            self.fetch_for_check(flags)
            flags.append("--measure")
        status, report = self.judge(self.inputs.mode, *flags)
        if self.is_recorded_push:
            if stores and self.record() != 0:
                annotate("error", "Not all of this commit was recorded; the log says why.")
                return COULD_NOT_JUDGE
            return self.status_on_landed(status)
        if self.event.is_push_of_tag and status == 1:
            has_landed = report["base"] == self.checkout.git("rev-parse", "HEAD")
            return self.status_on_landed(status) if has_landed else status
        in_queue = self.event.name == "merge_group" and stores and status == 0
        if in_queue and moves_the_baseline(report) and self.record() != 0:
            annotate("warning", "This entry was not recorded, so those behind it may be unsure.")
        return status


def new_sources(report: Any) -> list[str]:
    return [source["name"] for source in report["sources"] if source["new"]]


def moves_the_baseline(report: Any) -> bool:
    """Whether the entries behind this one in a merge queue need its record."""
    waives = any(finding["status"] == "waived" for finding in report["findings"])
    return waives or bool(new_sources(report))


def main() -> int:
    try:
        return Step(Inputs.read(), Event.read()).run()
    except (InputError, OSError) as error:
        annotate("error", str(error))
        set_output("verdict", "error")
        return COULD_NOT_JUDGE


if __name__ == "__main__":
    sys.exit(main())
