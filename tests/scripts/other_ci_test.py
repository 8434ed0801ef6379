#!/usr/bin/python3 -B
"""Runs the recipes of docs/other-ci.md as the page shows them."""

import json
import shutil
import sys
import unittest

from support.repos import ROOT, SKIPPED, RepoTest, main, recipe, rules, sizes

try:
    import yaml
except ModuleNotFoundError:
    print("skipped: python3-yaml is not installed")
    sys.exit(SKIPPED)

PAGE = "other-ci.md"


class RecipeTest(RepoTest):
    def start_project(self, baselines):
        """`make metrics` measures sizes.csv, by copying it."""
        files = {
            "Makefile": "metrics:\n\t@cp sizes.csv measured.csv\n",
            ".gitignore": "measured.csv\n",
            "noworse.yaml": rules(baselines, "measured.csv"),
            "sizes.csv": sizes(100),
        }
        self.commit(files)
        self.call("make", "metrics")
        self.call("noworse", "accept")
        self.commit()
        self.git("push", "-q", "origin", "main")

    def install(self, path):
        script = self.dev / path
        script.write_text(recipe(PAGE, path))
        script.chmod(0o755)

    def test_the_pre_push_hook(self):
        self.start_project("{dir: baselines}")
        self.install(".git/hooks/pre-push")
        self.git("switch", "-qc", "topic")
        self.commit({"sizes.csv": sizes(150)})
        self.assertIn("parse", self.git("push", "origin", "topic", status=1))
        self.call("noworse", "accept")
        self.commit()
        self.assertIn("baseline worsened", self.git("push", "origin", "topic"))

    @unittest.skipUnless(shutil.which("pre-commit"), "pre-commit is not installed")
    def test_the_pre_commit_framework(self):
        hooks = self.scratch / "hooks"
        self.git("init", "-q", hooks)
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
        self.git("add", "-A", cwd=hooks)
        self.git("commit", "-qm", "hooks", cwd=hooks)
        self.git("tag", "v" + (ROOT / "VERSION").read_text().strip(), cwd=hooks)
        config = recipe(PAGE, ".pre-commit-config.yaml")
        config = config.replace("https://github.com/noworse/noworse", hooks.as_uri())
        self.start_project("{dir: baselines}")
        self.call("pre-commit", "install")
        self.commit({".pre-commit-config.yaml": config})
        (self.dev / "sizes.csv").write_text(sizes(150))
        self.assertIn("parse", self.git("commit", "-am", "grow", status=1))
        self.commit({"sizes.csv": sizes(105)})

    def gitlab_job(self, name, ref, variables, status=0):
        job = yaml.safe_load(recipe(PAGE, ".gitlab-ci.yml"))[name]
        folder = self.checkout(ref)
        self.call("sh", "-ec", "\n".join(job["script"]), cwd=folder, env=variables, status=status)
        self.assertNotIn("pushurl", (folder / ".git/config").read_text())
        artifacts = job.get("artifacts", {})
        paths = [*artifacts.get("paths", []), *artifacts.get("reports", {}).values()]
        return [(folder / path).read_text() for path in paths]

    def test_gitlab(self):
        self.start_project("{branch: noworse-baselines}")
        self.gitlab_job("noworse-record", "main", {"NOWORSE_PUSH_URL": self.url})
        self.assertEqual(len(self.records()), 1)
        variables = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": self.git("rev-parse", "main")}
        self.git("switch", "-qc", "topic")
        for size, status in ((105, 0), (150, 1)):
            self.commit({"sizes.csv": sizes(size)})
            self.git("push", "-q", "origin", "topic")
            reports = self.gitlab_job("noworse", "topic", variables, status)
        page, junit, quality, metrics = reports
        self.assertIn("parse", page)
        self.assertIn("parse", junit)
        [issue] = json.loads(quality)
        self.assertEqual((issue["check_name"], issue["severity"]), ("no-growth", "major"))
        self.assertEqual(issue["location"], {"path": "noworse.yaml", "lines": {"begin": 6}})
        self.assertIn('noworse_size{source="sizes",name="parse"} 150\n', metrics)
        self.assertIn('noworse_size{source="sizes",name="print"} 50\n', metrics)

    def test_bisect_finds_the_commit_although_it_was_accepted(self):
        self.start_project("{dir: baselines}")
        self.git("tag", "v1.0")
        for table in (sizes(101), "", "", sizes(102)):
            self.commit({"sizes.csv": table})
        (self.dev / "sizes.csv").write_text(sizes(150))
        self.call("make", "metrics")
        self.call("noworse", "accept")
        culprit = self.commit()
        self.commit()
        self.install("../judge-commit")
        output = self.call("sh", "-ec", recipe(PAGE, "v1.0 was good, and HEAD is bad."))
        self.assertIn(f"{culprit} is the first bad commit", output)


if __name__ == "__main__":
    main()
