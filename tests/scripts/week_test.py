#!/usr/bin/python3 -B
"""A week in a repository of three services, in each store, through the manual's workflow."""

import json
import sys

from support.repos import SKIPPED, main

try:
    from support.action_case import ActionCase
except ModuleNotFoundError:
    print("skipped: python3-yaml is not installed")
    sys.exit(SKIPPED)

SERVICES = ("orders", "billing", "search")
INPUTS = {"accept_label": "accepted", "record_branches": "release/*"}


def config(baselines):
    sources = "".join(
        f"  {name}: {{files: {name}/build/size.csv, paths: [{name}, lib]}}\n" for name in SERVICES
    )
    rule = "{id: small, metric: size, max_regression: 5%}"
    return f"baselines: {baselines}\nsources:\n{sources}rules: [{rule}]\n"


def build(folder, service):
    """A service's size is the sum of the numbers in its own code and in the library's."""
    code = [*(folder / service).glob("*.src"), *(folder / "lib").glob("*.src")]
    (folder / service / "build").mkdir(exist_ok=True)
    size = sum(int(path.read_text()) for path in code)
    (folder / service / "build/size.csv").write_text(f"name,size\napp,{size}\n")


class Week:
    def job(self, name, event, ref, inputs):
        self.workspace = self.check_out(ref)
        inputs = {**INPUTS, **inputs}
        self.built = json.loads(
            self.step(name, event, {**inputs, "mode": "affected"}).outputs["sources"]
        )
        for service in self.built:
            build(self.workspace, service)
        return self.step(name, event, inputs)

    def accept(self, *services):
        if "dir" in self.baselines:
            for service in services:
                build(self.dev, service)
                self.call("noworse", "accept", "--source", service)

    def intend(self, number, files, service, base="main"):
        """The author gets the label, and with a folder also commits the new baseline."""
        self.expect(self.pull_request(files, number=number, base=base), 1, "fail")
        self.git("switch", "-q", f"topic-{number}")
        self.accept(service)
        result = self.pull_request({}, labels=["accepted"], number=number, base=base)
        self.expect(result, 0, "pass")

    def fails(self, result, *services):
        findings = self.report(self.expect(result, 1, "fail"))["findings"]
        failed = {each["source"] for each in findings if each["status"] == "fail"}
        self.assertEqual(failed, set(services))

    def test_week(self):
        code = {f"{name}/main.src": "900" for name in SERVICES}
        self.commit({**code, "lib/util.src": "100", ".gitignore": "build\n"})
        self.commit({"noworse.yaml": config(self.baselines)})
        self.accept(*SERVICES)
        self.expect(self.push({}), 0, "pass")
        for day in (self.monday, self.tuesday, self.wednesday, self.thursday, self.friday):
            day()

    def monday(self):
        """Docs, a clean change, and regressions in a service and in the library."""
        result = self.expect(self.pull_request({"README": "more"}, number=1), 0, "pass")
        self.assertEqual((self.built, self.github.comments), ([], []))
        self.assertEqual(self.report(result)["skipped_sources"], list(SERVICES))
        self.expect(self.merge(1), 0, "pass")
        self.expect(self.pull_request({"orders/main.src": "890"}, number=2), 0, "pass")
        self.assertEqual((self.built, self.github.comments), (["orders"], []))
        self.expect(self.merge(2), 0, "pass")
        self.fails(self.pull_request({"billing/main.src": "990"}, number=3), "billing")
        self.assertIn("billing: app", self.github.own_comments(3)[0])
        self.fails(self.pull_request({"lib/util.src": "200"}, number=4), *SERVICES)

    def tuesday(self):
        """Two at once: one is intended, and the other was opened before it and lands after it."""
        self.expect(self.pull_request({"billing/small.src": "1"}, number=5), 0, "pass")
        self.intend(6, {"billing/feature.src": "300"}, "billing")
        self.assertEqual(self.merge(6).status, 0)
        self.expect(self.pull_request({}, number=5), 0, "pass")
        self.expect(self.merge(5), 0, "pass")

    def wednesday(self):
        """Sixty commits to one service do not blunt the gate of another."""
        before = self.git("rev-parse", "main")
        for index in range(60):
            self.commit({"orders/notes": str(index)})
        self.expect(self.push_as_it_is("main", before, {}), 0, "pass")
        self.fails(self.pull_request({"search/main.src": "3000"}, number=8), "search")

    def thursday(self):
        """A queue of three, with a label at its head; then the labelled change is reverted."""
        self.intend(9, {"search/feature.src": "400"}, "search")
        self.expect(self.pull_request({"search/small.src": "1"}, number=10), 0, "pass")
        self.fails(self.pull_request({"search/large.src": "200"}, number=11), "search")
        labelled, clean, regressing = self.enqueue(9, 10, 11)
        self.expect(self.queued(labelled), 0, "pass")
        self.expect(self.queued(clean), 0, "pass")
        self.fails(self.queued(regressing), "search")
        self.assertEqual(self.land([labelled, clean]).status, 0)

        self.git("switch", "-qc", "topic-12", "main")
        self.git("revert", "--no-edit", "--mainline=1", labelled["head_sha"])
        self.expect(self.pull_request({}, number=12), 0, "pass")
        self.expect(self.merge(12), 0, "pass")
        self.fails(self.pull_request({"search/again.src": "400"}, number=13), "search")

    def friday(self):
        """A release branch takes a backport, for which later changes to it are not blamed."""
        self.git("branch", "release/1", "main")
        self.expect(self.push_as_it_is("release/1", "0" * 40, {}), 0, "pass")
        self.intend(14, {"orders/backport.src": "300"}, "orders", base="release/1")
        self.assertEqual(self.merge(14).status, 0)
        for number, files in ((15, {"README": "notes"}), (16, {"orders/small.src": "1"})):
            self.expect(self.pull_request(files, number=number, base="release/1"), 0, "pass")
            self.assertEqual(self.github.own_comments(number), [])
        self.expect(self.push_tag("v1.0", "release/1"), 0, "pass")
        self.fails(
            self.pull_request({"orders/more.src": "200"}, number=17, base="release/1"), "orders"
        )
        self.fails(self.pull_request({"orders/backport.src": "300"}, number=18), "orders")


class BranchTest(Week, ActionCase):
    baselines = "{branch: noworse-baselines}"


class FolderTest(Week, ActionCase):
    baselines = "{dir: baselines}"


if __name__ == "__main__":
    main()
