"""The repository that the rules file is in, and what git needs in order to use it."""

from __future__ import annotations

import base64
import os
import subprocess
from pathlib import Path

from job import InputError, Inputs

MOST_SECONDS_FOR_GIT = 60


def _with_setting(environment: dict[str, str], key: str, value: str) -> dict[str, str]:
    count = int(environment.get("GIT_CONFIG_COUNT") or 0)
    setting = {f"GIT_CONFIG_KEY_{count}": key, f"GIT_CONFIG_VALUE_{count}": value}
    return {**environment, **setting, "GIT_CONFIG_COUNT": str(count + 1)}


class Checkout:
    def __init__(self, inputs: Inputs) -> None:
        self._token = inputs.token
        # With the `path` of actions/checkout, the workspace itself is no repository.
        folder = Path(inputs.config).absolute().parent.resolve()
        roots = [each for each in (folder, *folder.parents) if (each / ".git").exists()]
        self._root = roots[0] if roots else None
        self._environment = {key: text for key, text in os.environ.items() if key != "INPUT_TOKEN"}
        if self._root is None:
            return
        # In a container, the checkout belongs to another user.
        self._environment = _with_setting(self._environment, "safe.directory", str(self._root))
        if "safe.directory" in self._call(["rev-parse"], self._environment).stderr:
            raise InputError("git refuses a checkout that another user owns; install git 2.38")

    def environment(self, *, with_token: bool) -> dict[str, str]:
        """For noworse. Without the token, no command that the rules file names can get it."""
        server = os.environ["GITHUB_SERVER_URL"]
        url = f"{server}/{os.environ['GITHUB_REPOSITORY']}"
        if not with_token or not self._token:
            return self._environment
        # GitHub refuses a request with the checkout's header and ours.
        header = self._call(
            ["config", "--get-urlmatch", "http.extraheader", url], self._environment
        )
        if "authorization" in header.stdout.lower():
            return self._environment
        secret = base64.b64encode(f"x-access-token:{self._token}".encode()).decode()
        key = f"http.{server}/.extraheader"
        return _with_setting(self._environment, key, f"AUTHORIZATION: basic {secret}")

    def git(self, *arguments: str) -> str | None:
        """The output, or None if git fails."""
        done = self._call(list(arguments), self.environment(with_token=True))
        return done.stdout.strip() if done.returncode == 0 else None

    def _call(
        self, arguments: list[str], environment: dict[str, str]
    ) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                ["git", *arguments],
                cwd=self._root,
                env={**environment, "LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0"},
                capture_output=True,
                text=True,
                errors="replace",
                timeout=MOST_SECONDS_FOR_GIT,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as failure:
            return subprocess.CompletedProcess(arguments, 1, "", str(failure))
