"""The one comment that the Action keeps on a pull request."""

from __future__ import annotations

from typing import Any

from github_api import ApiError, GitHub
from job import Event, Inputs, annotate


def calls_for_comment(inputs: Inputs, report: Any, failed: bool) -> bool:
    """Whether to add a comment. One that is there already is kept up to date in any case."""
    if inputs.comment != "auto":
        return failed or inputs.comment == "always"
    judged = any(each["status"] not in ("info", "inconclusive") for each in report["findings"])
    return bool(failed or judged or report["policy_changes"])


def pull_to_comment_on(event: Event, github: GitHub) -> int | None:
    if event.name != "workflow_run":
        return event.pull_number if event.name == "pull_request" else None
    # From the event alone, since the reports are the fork's own work. A newer push matches nothing.
    owner = event.field("workflow_run.head_repository.owner.login")
    for pull in github.pull_requests_from(owner, event.field("workflow_run.head_branch")):
        if pull["head"]["sha"] == event.field("workflow_run.head_sha"):
            return int(pull["number"])
    return None


def advice_on_refusal(error: ApiError, event: Event) -> str:
    if error.status not in (403, 404) or "rate limit" in str(error).lower():
        return "The job summary has the report."
    head = event.field("pull_request.head.repo.full_name")
    if event.name == "pull_request" and head != event.field("repository.full_name"):
        return (
            "A pull request from a fork has a read-only token. The job summary has the report, and "
            "a `workflow_run` workflow can post it: see docs/github-actions.md in noworse."
        )
    return "Give the job `pull-requests: write`, or set `comment: never`."


def keep_comment(inputs: Inputs, event: Event, github: GitHub, markdown: str, create: bool) -> None:
    try:
        number = pull_to_comment_on(event, github)
        if number is not None:
            github.put_comment(number, inputs.marker(), markdown, create)
    except ApiError as error:
        annotate("warning", f"Cannot comment ({error}). {advice_on_refusal(error, event)}")
