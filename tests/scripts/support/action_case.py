"""Makes the commits, refs and events that GitHub would, and runs the Action on them."""

import base64
import json
import tempfile
from pathlib import Path

from support.mock_github import TOKEN, MockGitHub
from support.repos import ROOT, RepoTest, rules, sizes
from support.runner import run_action


class ActionCase(RepoTest):
    def setUp(self):
        super().setUp()
        self.github = MockGitHub()
        self.addCleanup(self.github.close)
        self.action_folder = ROOT
        self.action_repository = "noworse/noworse"
        self.cache = {}
        self.job_env = {}
        self.commit({"README": "start"})
        self.git("push", "-q", "origin", "main")

    def make_private(self):
        self.github.repository = self.origin
        self.env["GIT_ALLOW_PROTOCOL"] = "file:http"
        self.git("config", "uploadpack.allowFilter", "true", cwd=self.origin)

    def check_out(self, ref):
        """As actions/checkout does. Returns the workspace."""
        folder = self.checkout(ref)
        if self.github.repository:
            self.git("remote", "set-url", "origin", f"{self.github.url}/o/r", cwd=folder)
        return folder

    def persist_credentials(self, folder):
        """As actions/checkout does from version 6 on."""
        secret = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        file = self.scratch / "credentials.config"
        key = f"http.{self.github.url}/.extraheader"
        self.git("config", "--file", file, key, f"AUTHORIZATION: basic {secret}")
        self.git("config", f"includeIf.gitdir:{folder}/.git.path", file, cwd=folder)

    def job(self, name, event, ref, inputs):
        self.workspace = self.check_out(ref)
        return self.step(name, event, inputs)

    def step(self, name, event, inputs):
        temp = Path(tempfile.mkdtemp(dir=self.scratch))
        repository = {"full_name": "o/r", "default_branch": "main"}
        (temp / "event.json").write_text(json.dumps({**event, "repository": repository}))
        env = {
            "RUNNER_OS": "Linux",
            **self.env,
            **self.job_env,
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": f"{self.github.url}/api",
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_REPOSITORY": "o/r",
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": temp / "event.json",
            "GITHUB_WORKSPACE": self.workspace,
            "RUNNER_TEMP": temp,
        }
        context = {"github.token": TOKEN, "github.action_repository": self.action_repository}
        inputs = {key.replace("_", "-"): value for key, value in inputs.items()}
        return run_action(self.action_folder, inputs, context, env, self.cache)

    def push(self, files, branch="main", **inputs):
        self.git("switch", "-q", branch)
        before = self.git("rev-parse", "HEAD")
        self.commit(files)
        return self.push_as_it_is(branch, before, inputs)

    def push_as_it_is(self, branch, before, inputs):
        self.git("push", "-q", "origin", branch)
        return self.job("push", {"ref": f"refs/heads/{branch}", "before": before}, branch, inputs)

    def push_tag(self, tag, branch, **inputs):
        self.git("tag", tag, branch)
        self.git("push", "-q", "origin", tag)
        event = {"ref": f"refs/tags/{tag}", "before": "0" * 40, "base_ref": f"refs/heads/{branch}"}
        return self.job("push", event, f"refs/tags/{tag}", inputs)

    def adopt(self, config=None, **inputs):
        result = self.push({"noworse.yaml": config or rules(), "sizes.csv": sizes(100)}, **inputs)
        self.expect(result, 0, "pass")

    def merge_as(self, ref, number, onto):
        branch = self.github.pulls[number]["head"]["ref"]
        self.git("switch", "-q", "--detach", onto)
        self.git("merge", "-q", "--no-ff", branch, "-m", f"merge {number}")
        self.git("push", "-q", "--force", "origin", branch, f"HEAD:{ref}")
        return self.git("rev-parse", "HEAD")

    def pull_request(
        self, files, labels=(), owner="o", checkout=None, number=7, base="main", **inputs
    ):
        branch = "topic" if number == 7 else f"topic-{number}"
        if not self.git("branch", "--list", branch):
            self.git("branch", branch, base)
        self.git("switch", "-q", branch)
        head = {"sha": self.commit(files), "ref": branch, "label": f"{owner}:{branch}"}
        self.github.pulls[number] = pull = {
            "number": number,
            "labels": [{"name": name} for name in labels],
            "head": {**head, "repo": {"full_name": f"{owner}/r"}},
            # As on GitHub, this may be older than the commit that the merge was made on.
            "base": {"ref": base, "sha": self.git("merge-base", base, branch)},
        }
        merge = f"refs/pull/{number}/merge"
        self.merge_as(merge, number, base)
        return self.job("pull_request", {"pull_request": pull}, checkout or merge, inputs)

    def merge(self, number, **inputs):
        pull = self.github.pulls[number]
        self.git("switch", "-q", pull["base"]["ref"])
        before = self.git("rev-parse", "HEAD")
        self.git("merge", "-q", "--no-ff", pull["head"]["ref"], "-m", f"merge {number}")
        return self.push_as_it_is(pull["base"]["ref"], before, inputs)

    def enqueue(self, *numbers):
        """Each entry is built on the one before it. Returns their events."""
        tip, entries = self.git("rev-parse", "main"), []
        for number in numbers:
            ref = f"refs/heads/gh-readonly-queue/main/pr-{number}-{tip}"
            entry = {"base_sha": tip, "base_ref": "refs/heads/main", "head_ref": ref}
            tip = self.merge_as(ref, number, tip)
            entries.append({**entry, "head_sha": tip})
        return entries

    def queued(self, entry, **inputs):
        return self.job("merge_group", {"merge_group": entry}, entry["head_ref"], inputs)

    def merge_queue(self, **inputs):
        return self.queued(self.enqueue(7)[0], **inputs)

    def land(self, entries, **inputs):
        self.git("switch", "-q", "main")
        self.git("merge", "-q", "--ff-only", entries[-1]["head_sha"])
        self.git("push", "-q", "--delete", "origin", *(entry["head_ref"] for entry in entries))
        return self.push_as_it_is("main", entries[0]["base_sha"], inputs)

    def expect(self, result, status, verdict):
        self.assertEqual((result.status, result.outputs["verdict"]), (status, verdict), result.log)
        return result

    def report(self, result):
        return json.loads(Path(result.outputs["json"]).read_text())
