"""Git repositories for script tests, cut off from the user's settings and from any network."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BINARY = Path(sys.argv[1]).resolve()
SKIPPED = 77


def rules(baselines="{branch: noworse-baselines}", source="sizes.csv", limit="10%"):
    return (
        f"version: 1\nbaselines: {baselines}\nsources:\n  sizes: {source}\n"
        f"rules:\n  - {{id: no-growth, metric: size, max_regression: {limit}}}\n"
    )


def sizes(parse):
    return f"name,size\nparse,{parse}\nprint,50\n"


def recipe(page, path):
    """The block of a page in docs/ that a comment names as the file at `path`."""
    blocks = re.findall(r"(?ms)^```\w+\n(.*?)^```", (ROOT / "docs" / page).read_text())
    [block] = [block for block in blocks if f"# {path}" in block.splitlines()]
    return block


class RepoTest(unittest.TestCase):
    """Has an empty bare repository, `origin`, and a clone of it, `dev`."""

    def without_noworse(self, folder):
        """A folder with the same programs, but for an installed noworse."""
        if not Path(folder, "noworse").exists():
            return folder
        links = tempfile.mkdtemp(dir=self.scratch)
        for name in set(os.listdir(folder)) - {"noworse"}:
            Path(links, name).symlink_to(Path(folder, name))
        return links

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name).resolve()
        self.bin = self.scratch / "bin"
        self.bin.mkdir()
        (self.bin / "noworse").symlink_to(BINARY)
        (self.bin / "python3").symlink_to(sys.executable)  # A version manager's shim is slow.
        (self.scratch / ".gitconfig").write_text("[core]\nfsync=none\n[maintenance]\nauto=false\n")
        others = [self.without_noworse(folder) for folder in os.get_exec_path()]
        self.env = {
            "PATH": os.pathsep.join([str(self.bin), *others]),
            "HOME": str(self.scratch),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ALLOW_PROTOCOL": "file",
            "GIT_AUTHOR_NAME": "t",
            "GIT_AUTHOR_EMAIL": "t@t",
            "GIT_COMMITTER_NAME": "t",
            "GIT_COMMITTER_EMAIL": "t@t",
            **{k: v for k, v in os.environ.items() if k.endswith("SAN_OPTIONS")},
        }
        self.origin = self.scratch / "origin.git"
        self.url = self.origin.as_uri()
        self.dev = self.scratch / "dev"
        self.git("init", "-q", "--bare", "-b", "main", self.origin, cwd=self.scratch)
        self.git("init", "-q", "-b", "main", self.dev, cwd=self.scratch)
        self.git("remote", "add", "origin", self.url)
        self.commits = 0

    def call(self, *command, cwd=None, env=None, status=0):
        """Returns both outputs together. A `status` of None takes any."""
        done = subprocess.run(
            [str(word) for word in command],
            cwd=cwd or self.dev,
            env={**self.env, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}")
        return done.stdout.strip()

    def git(self, *words, **options):
        return self.call("git", *words, **options)

    def commit(self, files=None):
        for name, text in (files or {}).items():
            (self.dev / name).parent.mkdir(parents=True, exist_ok=True)
            (self.dev / name).write_text(text)
        self.commits += 1
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", f"change {self.commits}")
        return self.git("rev-parse", "HEAD")

    def checkout(self, ref, depth=1):
        """A fresh, shallow, detached checkout of one ref, as CI systems make."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        self.git("init", "-q", cwd=folder)
        self.git("remote", "add", "origin", self.url, cwd=folder)
        self.git("fetch", "-q", "--no-tags", f"--depth={depth}", "origin", ref, cwd=folder)
        self.git("checkout", "-q", "--detach", "FETCH_HEAD", cwd=folder)
        return folder

    def records(self):
        """The paths on the remote's branch of baselines."""
        if not self.git("branch", "--list", "noworse-baselines", cwd=self.origin):
            return []
        return self.git(
            "ls-tree", "-r", "--name-only", "noworse-baselines", cwd=self.origin
        ).split()


def main():
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
