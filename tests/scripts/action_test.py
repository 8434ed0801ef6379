#!/usr/bin/python3 -B
"""The Action's steps, as action.yml has them, against a bare repository and a mock of GitHub."""

import hashlib
import platform
import re
import shutil
import sys
from pathlib import Path

from support.mock_github import TOKEN, MockGitHub
from support.repos import BINARY, ROOT, SKIPPED, main, recipe, rules, sizes

try:
    import yaml

    from support.action_case import ActionCase
except ModuleNotFoundError:
    print("skipped: python3-yaml is not installed")
    sys.exit(SKIPPED)


GROWN = {"sizes.csv": sizes(150)}


class GateTest(ActionCase):
    def test_first_adoption_passes_with_a_notice(self):
        for trust in ("false", "true"):
            result = self.pull_request({"noworse.yaml": rules(), **GROWN}, trust_base=trust)
            self.expect(result, 0, "pass")
            self.assertEqual(len(result.annotations("notice")), 1, result.log)
        self.assertEqual(self.records(), [])

    def test_any_other_missing_baseline_is_an_error(self):
        self.adopt()
        self.expect(self.pull_request({}, testbed="new"), 2, "error")

    def test_a_push_to_main_records_whatever_the_verdict(self):
        self.adopt(rules(limit="60%"))
        self.expect(self.push({"sizes.csv": sizes(170)}), 0, "fail")
        self.expect(self.push({}, on_push="check"), 0, "pass")
        self.expect(self.push({"sizes.csv": sizes(400)}, on_push="check"), 1, "fail")
        self.assertEqual(len(self.records()), 4)
        self.assertEqual(self.git("status", "--porcelain", cwd=self.workspace), "")
        self.expect(self.push({"sizes.csv": ""}), 2, "error")
        self.assertEqual(len(self.records()), 4)

    def test_a_clean_pull_request_is_silent_and_not_blamed_for_main(self):
        self.adopt()
        self.git("branch", "topic")
        self.push(GROWN)
        result = self.expect(self.pull_request({"README": "more"}), 0, "pass")
        commit = self.report(result)["sources"][0]["baseline_commit"]
        self.assertEqual(commit, self.git("rev-parse", "main"))
        self.assertEqual(self.github.comments, [])
        result = self.expect(self.pull_request({}, checkout="topic", comment="always"), 0, "pass")
        commit = self.report(result)["sources"][0]["baseline_commit"]
        self.assertEqual(commit, self.git("rev-parse", "main~1"))
        self.assertEqual(len(self.github.comments), 1)

    def test_a_regression_fails_every_push_until_it_is_mended(self):
        self.adopt()
        result = self.expect(self.pull_request(GROWN), 1, "fail")
        self.assertIn("parse", result.annotations("error")[0])
        self.assertIn("parse", result.summary)
        for name in ("json", "markdown", "html", "sarif", "junit"):
            self.assertIn("parse", Path(result.outputs[name]).read_text())
        self.expect(self.pull_request({}), 1, "fail")
        for _ in range(2):
            self.expect(self.push({}, branch="topic"), 1, "fail")
        [failing] = self.github.own_comments()
        result = self.expect(self.pull_request({"sizes.csv": sizes(100)}), 0, "pass")
        [passing] = self.github.own_comments()
        self.assertNotEqual(failing, passing)
        self.assertIn(Path(result.outputs["markdown"]).read_text(), passing)
        self.assertEqual(len(self.records()), 1)

    def test_the_label_waives_in_the_merge_queue_too(self):
        self.adopt()
        inputs = {"accept_label": "slower is fine", "trust_base": "true"}
        self.expect(self.pull_request(GROWN, labels=["other"], **inputs), 1, "fail")
        self.expect(self.merge_queue(**inputs), 1, "fail")
        result = self.expect(self.pull_request({}, labels=["slower is fine"], **inputs), 0, "pass")
        self.assertEqual(self.report(result)["findings"][0]["status"], "waived")
        self.assertIn("slower is fine", self.github.own_comments()[0])
        self.expect(self.merge_queue(**inputs), 0, "pass")

    def test_a_loosened_rule_is_listed_and_trust_ignores_it(self):
        self.adopt()
        lax = {"noworse.yaml": rules(limit="90%"), **GROWN}
        self.expect(self.pull_request(lax), 0, "pass")
        self.assertIn("90%", self.github.own_comments()[0])
        self.expect(self.pull_request({}, trust_base="true"), 1, "fail")

    def test_a_worsened_folder_of_baselines_is_listed_and_trust_ignores_it(self):
        self.commit({"noworse.yaml": rules("{dir: baselines}"), "sizes.csv": sizes(100)})
        self.call("noworse", "accept")
        self.expect(self.push({}), 0, "pass")
        self.git("switch", "-qc", "topic")
        self.commit(GROWN)
        self.call("noworse", "accept")
        result = self.expect(self.pull_request({}), 0, "pass")
        self.assertEqual(self.report(result)["policy_changes"][0]["kind"], "baseline worsened")
        self.expect(self.pull_request({}, trust_base="true"), 1, "fail")

    def test_mode_run_stores_nothing_and_hides_the_token(self):
        script = f"! env | grep -e {TOKEN} -e AUTHORIZATION && cp sizes.csv out.csv"
        self.adopt(rules(source=f"{{files: out.csv, run: '{script}'}}"), mode="run")
        self.expect(self.pull_request({}, mode="run"), 0, "pass")
        self.expect(self.pull_request(GROWN, mode="run"), 1, "fail")
        self.assertEqual(self.records(), [])

    def test_measure_makes_the_files_without_the_token_and_still_records(self):
        self.make_private()
        script = f"! env | grep -e {TOKEN} -e AUTHORIZATION && cp sizes.csv .noworse/out.csv"
        self.adopt(rules(source=f"{{files: .noworse/out.csv, run: '{script}'}}"), measure="true")
        self.assertEqual(len(self.records()), 1)
        self.expect(self.pull_request({"README": "more"}, measure="true"), 0, "pass")
        self.assertEqual(self.github.comments, [])
        self.expect(self.pull_request(GROWN, measure="true"), 1, "fail")
        self.expect(self.merge(7, measure="true"), 0, "fail")
        self.assertEqual(len(self.records()), 2)

    def test_an_inconclusive_timing_gets_no_comment(self):
        config = rules(source="out.txt").replace("metric: size", "metric: time")
        lines = "BenchmarkParse-2 1000 {} ns/op\n" * 3
        self.push({"noworse.yaml": config, "out.txt": lines.format(80, 100, 120)})
        self.expect(self.pull_request({"out.txt": lines.format(90, 115, 130)}), 0, "inconclusive")
        self.assertEqual(self.github.comments, [])

    def test_settle_lets_pairs_decide_and_hides_the_token(self):
        script = f"! env | grep -e {TOKEN} -e AUTHORIZATION && cp true.txt out.txt"
        config = rules(source=f"{{files: out.txt, run: '{script}'}}")
        config = config.replace("metric: size", "metric: time")

        def timed(measured, true):
            line = "BenchmarkParse-2 1000 {} ns/op\n"
            return {"out.txt": line.format(measured), "true.txt": line.format(true)}

        self.push({"noworse.yaml": config, **timed(100, 100)})
        self.expect(self.pull_request(timed(900, 100)), 1, "fail")
        self.expect(self.pull_request(timed(901, 100), args="--settle"), 0, "pass")
        self.expect(self.pull_request(timed(902, 900), args="--settle"), 1, "fail")

    def test_a_private_repository_needs_no_credentials_from_the_checkout(self):
        self.make_private()
        self.adopt()
        self.assertEqual(len(self.records()), 1)
        self.expect(self.pull_request(GROWN), 1, "fail")
        self.assertIn("git fetch", self.expect(self.pull_request({}, token=""), 2, "error").log)

    def test_flags_that_say_how_to_read_hold_for_recording_too(self):
        args = "--columns name,size --strict"
        for size, verdict in ((100, "pass"), (150, "fail")):
            files = {"noworse.yaml": rules(), "sizes.csv": f"parse,{size}\nprint,50\n"}
            self.expect(self.push(files, args=args), 0, verdict)

    def test_a_new_source_passes_with_a_notice_and_the_others_are_judged(self):
        self.adopt()
        config = rules(source="sizes.csv\n  more: more.csv")
        result = self.pull_request({"noworse.yaml": config, "more.csv": sizes(1)})
        self.assertIn("more", self.expect(result, 0, "pass").annotations("notice")[0])
        self.expect(self.pull_request(GROWN), 1, "fail")

    def test_inputs_are_never_code(self):
        self.adopt()
        made = self.scratch / "made"
        text = f"$(touch {made})`touch {made}`\n::error::forged"
        result = self.pull_request(GROWN, args=f"--waive no-growth --reason '{text}'")
        self.assertEqual(self.expect(result, 0, "pass").annotations("error"), [])
        for name in ("config", "testbed", "mode", "args"):
            result = self.expect(self.pull_request({}, **{name: text}), 2, "error")
            self.assertNotIn("::error::forged", [line.strip() for line in result.log.splitlines()])
        self.assertFalse(made.exists())


class CommentTest(ActionCase):
    def setUp(self):
        super().setUp()
        self.adopt()

    def test_on_failure_waits_for_one_and_then_keeps_it_up_to_date(self):
        lax = {"noworse.yaml": rules(limit="20%")}
        self.expect(self.pull_request(lax, comment="on-failure"), 0, "pass")
        self.assertEqual(self.github.comments, [])
        self.expect(self.pull_request(GROWN, comment="on-failure"), 1, "fail")
        self.pull_request({"sizes.csv": sizes(100)}, comment="on-failure")
        [comment] = self.github.own_comments()
        self.assertIn("PASS", comment)

    def test_the_way_in_is_the_label_or_a_waiver_that_works(self):
        self.pull_request(GROWN, accept_label="slower is fine")
        self.assertIn("the label `slower is fine`", self.github.own_comments()[0])
        self.pull_request({})
        [comment] = self.github.own_comments()
        self.assertNotIn("--waive", comment)
        waived = {"noworse.yaml": f"{rules()}waivers:\n  {re.search('`(- {.*})`', comment)[1]}\n"}
        self.expect(self.pull_request(waived), 0, "pass")
        self.expect(self.pull_request({"sizes.csv": sizes(151)}), 1, "fail")

    def test_a_refusal_is_one_warning_that_names_its_cause(self):
        self.github.read_only = True
        for owner, cause in (("fork", "from a fork"), ("o", "pull-requests: write")):
            result = self.expect(self.pull_request(GROWN, owner=owner), 1, "fail")
            [warning] = result.annotations("warning")
            self.assertIn(cause, warning)
            self.assertIn("parse", result.summary)
        self.expect(self.pull_request({}, token=""), 1, "fail")

    def test_the_comment_is_found_on_a_later_page_behind_a_copy(self):
        self.pull_request(GROWN)
        own = self.github.comments.pop()
        first_body = own["body"]
        self.github.comments.append({"id": 1, "user": None})
        for _ in range(230):
            self.github.add_comment(first_body, {"login": "someone", "type": "User"})
        self.github.comments.append(own)
        self.pull_request({"sizes.csv": sizes(199)})
        updated = [each for each in self.github.comments if "| 199 |" in each.get("body", "")]
        self.assertEqual(updated, [own])
        self.pull_request({}, comment_key="another")
        self.assertEqual(len(self.github.own_comments()), 2)

    def test_rate_limits_and_lost_answers_give_one_comment(self):
        self.github.upsets = [
            ("GET", 403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 1}, False),
            ("GET", 307, {"location": "/api/repositories/1/issues/7/comments"}, False),
            ("POST", 429, {"retry-after": 0}, False),
            ("POST", 502, {}, True),
        ]
        self.assertEqual(self.pull_request(GROWN).annotations("warning"), [])
        self.assertEqual((self.github.upsets, len(self.github.comments)), ([], 1))
        self.github.upsets = [("GET", 429, {"retry-after": 3600}, False)]
        [warning] = self.expect(self.pull_request({}), 1, "fail").annotations("warning")
        self.assertIn("3600 s", warning)

    def test_the_token_goes_to_no_other_server(self):
        other = MockGitHub()
        self.addCleanup(other.close)
        self.github.upsets = [("GET", 302, {"location": f"{other.url}/api/user"}, False)]
        self.assertEqual(len(self.pull_request(GROWN).annotations("warning")), 1)
        self.assertEqual(other.requests, [])

    def test_a_huge_report_fits(self):
        def table(size):
            rows = "".join(f"{'n' * 200}{i},{size}\n" for i in range(5000))
            return f"name,size\nparse,1\n{rows}"

        self.push({"sizes.csv": table(100)})
        self.expect(self.pull_request({"sizes.csv": table(200)}, args="--all"), 1, "fail")
        self.assertEqual(len(self.github.own_comments()), 1)


class ManualTest(ActionCase):
    """Runs the steps of the workflows in docs/github-actions.md, with the inputs shown there."""

    def inputs_of(self, workflow, job, **expressions):
        text = recipe("github-actions.md", f".github/workflows/{workflow}")
        for name, value in expressions.items():
            text = re.sub(rf"\$\{{\{{ \w+\.{name} \}}\}}", str(value), text)
        steps = yaml.safe_load(text)["jobs"][job]["steps"]
        [step] = [step for step in steps if step.get("uses", "").startswith("noworse/")]
        return step.get("with", {})

    def test_every_input_and_output_is_described(self):
        action = yaml.safe_load((ROOT / "action.yml").read_text())
        manual = (ROOT / "docs/github-actions.md").read_text()
        for name in [*action["inputs"], *action["outputs"]]:
            self.assertRegex(manual, rf"(?m)^\| [^|]*`{name}`")

    def test_the_guarded_gate(self):
        inputs = self.inputs_of("guarded.yml", "noworse")
        self.adopt(**inputs)
        lax = {"noworse.yaml": rules(limit="90%"), **GROWN}
        self.expect(self.pull_request(lax, **inputs), 1, "fail")
        self.expect(self.pull_request({}, labels=[inputs["accept-label"]], **inputs), 0, "pass")

    def test_a_matrix_has_its_own_baselines_and_one_verdict(self):
        legs = {name: self.inputs_of("matrix.yml", "leg", cxx=name) for name in ("g++", "clang++")}
        self.adopt(**legs["g++"])
        self.push(GROWN, **legs["clang++"])
        saved = self.scratch / "reports"
        for name, status, verdict in (("g++", 1, "fail"), ("clang++", 0, "pass")):
            result = self.expect(self.pull_request({}, **legs[name]), status, verdict)
            shutil.copytree(result.outputs["folder"], saved / name)
        inputs = self.inputs_of("matrix.yml", "verdict", temp=self.scratch)
        self.expect(self.pull_request({}, **inputs), 1, "fail")
        [comment] = self.github.own_comments()
        self.assertIn("g++", comment)
        for name in legs:
            shutil.rmtree(saved / name)
            self.expect(self.pull_request({}, **inputs), 2, "error")

    def test_the_history_is_a_page_to_publish(self):
        self.adopt()
        self.push(GROWN)
        result = self.job("workflow_run", {}, "main", self.inputs_of("history.yml", "history"))
        self.assertEqual(result.status, 0, result.log)
        page = Path(result.outputs["folder"], "index.html").read_text()
        self.assertIn(self.git("log", "-1", "--format=%s"), page)

    def test_workflow_run_posts_the_report_of_a_fork(self):
        self.adopt()
        inputs = self.inputs_of("comment.yml", "comment", temp=self.scratch)
        result = self.expect(self.job("workflow_run", {}, "main", inputs), 0, "error")
        self.assertIn("nothing to post", result.annotations("notice")[0])
        folder = self.pull_request(GROWN, owner="fork", comment="never").outputs["folder"]
        shutil.copytree(folder, self.scratch / "reports")
        run = {"head_branch": "topic", "head_repository": {"owner": {"login": "fork"}}}
        for sha, comments in (("0" * 40, 0), (self.git("rev-parse", "topic"), 1)):
            event = {"workflow_run": {**run, "head_sha": sha}}
            self.expect(self.job("workflow_run", event, "main", inputs), 0, "fail")
            self.assertEqual(len(self.github.own_comments()), comments)


class InstallTest(ActionCase):
    def setUp(self):
        super().setUp()
        (self.bin / "noworse").unlink()
        self.program = f'#!/bin/sh\nexec "{BINARY}" "$@"\n'.encode()
        version = (ROOT / "VERSION").read_text().strip()
        self.release = f"/noworse/noworse/releases/download/v{version}"
        # A project that builds at once stands in for the sources.
        self.action_folder = self.scratch / "action"
        shutil.copytree(ROOT / "action", self.action_folder / "action")
        for name in ("action.yml", "VERSION"):
            shutil.copy(ROOT / name, self.action_folder)
        for name, text in {
            "scripts/install-deps": b"#!/bin/sh\n",
            "src/noworse": self.program,
            "rules/pack.yaml": b"",
            "cmake/Options.cmake": b"",
            "CMakeLists.txt": b"cmake_minimum_required(VERSION 3.22)\nproject(stand_in NONE)\n"
            b"if(NOWORSE_STATIC AND NOWORSE_TESTS STREQUAL OFF)\n"
            b"  add_custom_target(noworse)\n  file(COPY src/noworse DESTINATION .)\nendif()\n",
        }.items():
            path = self.action_folder / name
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text)
            path.chmod(0o755)
        self.files = {"noworse.yaml": rules(), **GROWN}

    def publish(self, checksummed):
        asset = f"noworse-linux-{platform.machine()}"
        sums = f"{'0' * 64}  {asset}.deb\n{hashlib.sha256(checksummed).hexdigest()}  {asset}\n"
        self.github.files[f"{self.release}/{asset}"] = self.program
        self.github.files[f"{self.release}/SHA256SUMS"] = sums.encode()

    def test_the_release_is_used(self):
        self.publish(self.program)
        result = self.expect(self.pull_request(self.files), 0, "pass")
        self.assertNotIn("Build noworse", result.steps)

    def test_a_wrong_checksum_stops_the_job(self):
        self.publish(b"something else")
        result = self.pull_request(self.files)
        self.assertEqual((result.status, len(result.steps)), (2, 1))
        self.assertIn("SHA256SUMS", result.annotations("error")[0])

    def test_a_login_page_is_no_release(self):
        self.publish(self.program)
        self.github.private_mode = True
        self.assertIn("Build noworse", self.expect(self.pull_request(self.files), 0, "pass").steps)

    def test_other_systems_are_refused_before_any_build(self):
        for system in ("macOS", "Windows"):
            self.job_env["RUNNER_OS"] = system
            result = self.pull_request(self.files)
            self.assertEqual((result.status, len(result.steps)), (2, 1))
            self.assertIn(f"this runner has {system}", result.annotations("error")[0])

    def test_without_a_release_it_is_built_once_for_each_state_of_the_sources(self):
        def builds():
            return "Build noworse" in self.expect(self.pull_request(self.files), 0, "pass").steps

        self.assertEqual([builds(), builds()], [True, False])
        (self.action_folder / "rules/pack.yaml").write_text("changed")
        self.assertTrue(builds())

    def test_a_local_action_is_built_although_there_is_a_release(self):
        self.publish(self.program)
        self.action_repository = ""
        self.assertIn("Build noworse", self.expect(self.pull_request(self.files), 0, "pass").steps)


if __name__ == "__main__":
    main()
