#!/usr/bin/python3 -B
"""The Action on the checkouts, remotes and events that real runners have."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from support.repos import ROOT, SKIPPED, main, rules, sizes

try:
    from support.action_case import ActionCase
except ModuleNotFoundError:
    print("skipped: python3-yaml is not installed")
    sys.exit(SKIPPED)

GROWN = {"sizes.csv": sizes(150)}
LABEL = {"accept_label": "accepted", "trust_base": "true"}


class CheckoutTest(ActionCase):
    def test_a_checkout_in_a_path_with_credentials_in_a_container(self):
        def functions(complexity):
            return {"code.txt": f"{complexity}\t{complexity}\t9\t1\t5\tsrc/a.c(3): parse\n"}

        def check_out_in_path(ref):
            workspace = Path(tempfile.mkdtemp(dir=self.scratch))
            self.persist_credentials(plain(ref).rename(workspace / "app"))
            return workspace

        self.make_private()
        plain, self.check_out = self.check_out, check_out_in_path
        self.job_env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
        config = rules(source="code.txt").replace("metric: size", "metric: complexity")
        files = {"noworse.yaml": config, "src/a.c": "\n\n\n", **functions(4)}
        self.expect(self.push(files, config="app/noworse.yaml"), 0, "pass")
        self.assertEqual(len(self.records()), 1)
        result = self.expect(self.pull_request(functions(9), config="app/noworse.yaml"), 1, "fail")
        self.assertIn("file=src/a.c,line=3", result.annotations("error")[0])
        self.assertIn('"src/a.c"', Path(result.outputs["sarif"]).read_text())

    def test_a_git_that_refuses_the_owner_gets_the_version_that_would_not(self):
        self.adopt()
        old = self.bin / "git"
        old.write_text(f'#!/bin/sh\nunset GIT_CONFIG_COUNT\nexec {shutil.which("git")} "$@"\n')
        old.chmod(0o755)
        self.job_env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
        self.assertIn("git 2.38", self.expect(self.pull_request({}), 2, "error").log)

    def test_a_kept_workspace_does_not_give_an_old_base(self):
        def check_out_again(ref):
            self.git("fetch", "-q", "--depth=1", "origin", ref, cwd=kept)
            self.git("checkout", "-q", "--detach", "FETCH_HEAD", cwd=kept)
            return kept

        self.adopt()
        kept = self.checkout("+main:refs/remotes/origin/main")
        self.push({"sizes.csv": sizes(50)})
        self.check_out = check_out_again
        self.expect(self.pull_request({"sizes.csv": sizes(100)}, checkout="topic"), 1, "fail")
        self.expect(self.push({}, branch="topic"), 1, "fail")

    def test_an_archive_says_what_it_cannot_list(self):
        def download(ref):
            folder = self.checkout(ref)
            shutil.rmtree(folder / ".git")
            return folder

        self.commit({"noworse.yaml": rules("{dir: baselines}"), "sizes.csv": sizes(100)})
        self.call("noworse", "accept")
        self.push({})
        self.check_out = download
        result = self.expect(self.pull_request({}), 0, "pass")
        self.assertIn("no git repository", result.annotations("warning")[0])


class RemoteTest(ActionCase):
    def setUp(self):
        super().setUp()
        self.make_private()
        self.adopt()

    def test_a_passing_fault_is_tried_again(self):
        self.github.git_upsets = [502]
        self.expect(self.pull_request({}), 0, "pass")
        self.assertEqual(self.github.git_upsets, [])

    def test_a_remote_that_hangs_is_an_error(self):
        self.github.git_upsets = ["hang"]
        self.job_env["NOWORSE_GIT_TIMEOUT"] = "1"
        self.assertIn("said nothing for 1 s", self.expect(self.pull_request({}), 2, "error").log)

    def test_a_partial_clone_fetches_its_records_together(self):
        def partial(ref):
            folder = plain(ref)
            self.git("config", "remote.origin.promisor", "true", cwd=folder)
            self.git("config", "remote.origin.partialCloneFilter", "blob:none", cwd=folder)
            return folder

        def fetches():
            self.github.requests.clear()
            self.expect(self.pull_request({}), 0, "pass")
            return sum("info/refs" in path for _, path in self.github.requests)

        plain, self.check_out = self.check_out, partial
        self.push({"sizes.csv": sizes(99)})
        with_two = fetches()
        for size in (98, 97, 96):
            self.push({"sizes.csv": sizes(size)})
        self.assertEqual(fetches(), with_two)


class EventTest(ActionCase):
    def test_an_entry_behind_the_one_that_adopts_noworse(self):
        self.pull_request({"noworse.yaml": rules(), "sizes.csv": sizes(100)}, number=1)
        self.pull_request({"README": "more"}, number=2)
        adopting, behind = self.enqueue(1, 2)
        for inputs in ({}, LABEL):
            self.expect(self.queued(behind, **inputs), 0, "pass")
        self.expect(self.queued(adopting), 0, "pass")
        self.assertIsNotNone(self.report(self.queued(behind))["sources"][0]["baseline_commit"])

    def test_an_entry_behind_a_labelled_one_answers_only_for_itself(self):
        self.adopt()
        self.pull_request(GROWN, labels=["accepted"], number=1)
        self.pull_request({"README": "more"}, number=2)
        labelled, clean = self.enqueue(1, 2)
        self.expect(self.queued(clean, **LABEL), 0, "inconclusive")
        self.expect(self.queued(labelled, **LABEL), 0, "pass")
        self.expect(self.queued(clean, **LABEL), 0, "pass")

    def test_an_unlabelled_regression_ahead_is_no_excuse(self):
        self.adopt()
        self.pull_request(GROWN, number=1)
        self.pull_request({"README": "more"}, number=2)
        for entry in self.enqueue(1, 2):
            self.expect(self.queued(entry, **LABEL), 1, "fail")
        self.assertEqual(len(self.records()), 1)

    def adopt_with_paths(self):
        self.adopt(rules(source="{files: sizes.csv, paths: sizes.csv}"))

    def test_an_entry_answers_for_the_sources_that_those_ahead_touch(self):
        self.adopt_with_paths()
        self.pull_request(GROWN, number=1)
        self.pull_request({"README": "more"}, number=2)
        self.expect(self.queued(self.enqueue(1, 2)[1]), 1, "fail")

    def test_a_forced_push_is_not_judged_by_its_last_commit_alone(self):
        self.adopt_with_paths()
        self.commit(GROWN)
        self.commit({"README": "more"})
        self.git("push", "-q", "origin", "main")
        event = {"ref": "refs/heads/main", "before": "1" * 40, "forced": True}
        self.expect(self.job("push", event, "main", {"on_push": "check"}), 1, "fail")

    def test_an_offered_waiver_spares_a_namesake_in_another_file(self):
        def functions(complexity):
            return f"{complexity}\t{complexity}\t9\t2\t3\ta.c(2): gc\n2\t2\t9\t6\t3\tb.c(6): gc\n"

        config = rules(source="code.txt").replace("metric: size", "metric: complexity")
        self.expect(self.push({"noworse.yaml": config, "code.txt": functions(2)}), 0, "pass")
        result = self.pull_request({"code.txt": functions(4)})
        self.assertIn("match: 'gc', group: 'a.c', metric:", result.log)

    def test_a_tag_fails_only_on_what_has_not_landed(self):
        self.adopt()
        self.commit(GROWN)
        self.git("push", "-q", "origin", "main")
        self.expect(self.push_tag("v1", "main"), 0, "fail")
        self.expect(self.push_tag("v1.1", "main", on_push="check"), 1, "fail")
        self.push({})
        self.expect(self.push_tag("v2", "main"), 0, "pass")
        self.pull_request({"sizes.csv": sizes(300)})
        self.expect(self.push_tag("v3", "topic"), 1, "fail")

    def test_a_pushed_tag_is_not_its_own_last_release(self):
        drift = "  - {id: drift, metric: size, against: {tag: v*}, max_regression: 15%}\n"
        self.adopt(rules() + drift)
        self.git("tag", "v1")
        self.git("push", "-q", "origin", "v1")
        self.push({"sizes.csv": sizes(109)})
        self.push({"sizes.csv": sizes(118)})
        self.expect(self.push_tag("v2", "main", on_push="check"), 1, "fail")


class OwnWorkflowsTest(ActionCase):
    def test_the_major_tag_follows_the_newest_release(self):
        for release, expected in (("v0.9.0", 0), ("v0.10.0", 1), ("v0.9.1", 1)):
            self.commit()
            self.git("tag", release)
            self.git("push", "-q", "origin", release)
            self.call(ROOT / "scripts/move-major-tag", release)
            newest = self.git("rev-parse", ["v0.9.0", "v0.10.0"][expected])
            self.assertEqual(self.git("rev-parse", "v0", cwd=self.origin), newest)
        workflow = (ROOT / ".github/workflows/release.yml").read_text()
        self.assertRegex(workflow, r"(?s)gh release create.*move-major-tag")

    def test_the_scripts_gate_their_example_with_no_access_to_the_remote(self):
        shutil.copytree(ROOT / "examples/regressed", self.dev / "examples/regressed")
        self.make_private()
        self.pull_request({})
        (self.workspace / "build").mkdir()
        (self.workspace / "build/noworse").symlink_to(self.bin / "noworse")
        event = self.scratch / "event.json"
        event.write_text(f'{{"merge_group": {{"base_sha": "{"1" * 40}"}}}}')
        env = {"GITHUB_EVENT_NAME": "merge_group", "GITHUB_EVENT_PATH": str(event)}
        env |= {"binary": "noworse", "root": "."}
        for script in ("demo", "package"):
            gating = re.search(r"(?ms)^status=0$.*?^fi$", (ROOT / "scripts" / script).read_text())
            self.call("bash", "-ec", gating[0], cwd=self.workspace, env=env)


if __name__ == "__main__":
    main()
