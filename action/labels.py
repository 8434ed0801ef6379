"""Which changes have the label that waives: this one, and those ahead of it in a merge queue."""

from __future__ import annotations

from typing import Any

from checkout import Checkout
from github_api import ApiError, GitHub
from job import QUEUE_BRANCH, Event, annotate


def has_label(label: str, number: int, github: GitHub, otherwise: Any = None) -> bool:
    try:
        # A job that is run again gets its old event, which lacks a label added since.
        labels = github.pull_request(number).get("labels")
    except ApiError as error:
        labels = otherwise
        if labels is None:
            annotate("warning", f"Cannot read the labels ({error}); grant `pull-requests: read`.")
    return any(each["name"].lower() == label.lower() for each in labels or [])


def labelled_entries_ahead(
    label: str, event: Event, github: GitHub, checkout: Checkout
) -> list[str]:
    """The commits of each, as FROM..TO."""
    listing = checkout.git("ls-remote", "origin", "refs/heads/gh-readonly-queue/*")
    if listing is None:
        annotate("warning", "Cannot list the queue, so a label on an entry ahead is not seen.")
    entries = {}
    for line in (listing or "").splitlines():
        if entry := QUEUE_BRANCH.search(line):
            entries[line.split()[0]] = entry
    ranges = []
    tip = event.field("merge_group.base_sha")
    while entry := entries.pop(tip, None):
        if has_label(label, int(entry["number"]), github):
            ranges.append(f"{entry['base']}..{tip}")
        tip = entry["base"]
    return ranges
