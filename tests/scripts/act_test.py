#!/usr/bin/python3 -B
"""Whole workflows run under act, a runner that is not ours, against the mock of GitHub.

They run in a network namespace that has only loopback, since act would otherwise listen on the
machine's outer address. GitHub's own actions, and the installers, are stand-ins."""

import json
import os
import shutil
import subprocess
import sys
import tempfile

from support.mock_github import TOKEN
from support.repos import ROOT, SKIPPED, main, recipe, rules, sizes

TOOLS = ROOT / ".cache/harnesses/bin"  # scripts/harness-tools fills it.
ISOLATED = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]

if "IS_ISOLATED" not in os.environ:
    if not (TOOLS / "act").exists() or subprocess.run([*ISOLATED, "true"]).returncode != 0:
        print("skipped: it needs scripts/harness-tools, iproute2 and a network namespace")
        sys.exit(SKIPPED)
    command = [*ISOLATED, sys.executable, "-B", *sys.argv]
    os.execvpe("unshare", command, {**os.environ, "IS_ISOLATED": "1"})

from support.action_case import ActionCase  # noqa: E402

STAND_INS = {
    "actions/checkout@v7": 'cp -a "$CHECKOUT/." .',
    "actions/setup-python@v6": "true",
    "actions/cache/restore@v5": "true",
    "actions/cache/save@v5": "true",
    "actions/upload-artifact@v7": 'cp -r "${{ inputs.path }}" "$ARTIFACTS/${{ inputs.name }}"',
    "actions/download-artifact@v8": 'mkdir -p "${{ inputs.path }}"; '
    'cp -r "$ARTIFACTS"/${{ inputs.pattern }} "${{ inputs.path }}"',
}
CMAKE = """cmake_minimum_required(VERSION 3.16)
project(words C)
add_library(words src/words.c)
install(TARGETS words)
"""


class WorkflowTest(ActionCase):
    def setUp(self):
        super().setUp()
        self.env["PATH"] += f":{TOOLS}"
        for installer in ("pip", "pipx", "sudo"):
            (self.bin / installer).symlink_to("/bin/true")
        own = self.scratch / "action"
        shutil.copytree(ROOT / "action", own / "action")
        shutil.copy(ROOT / "action.yml", own)
        self.flags = [f"--local-repository=noworse/noworse@main={own}"]
        for number, (name, line) in enumerate(STAND_INS.items()):
            repository, ref = name.split("@")
            top = self.scratch / f"stand-in-{repository.split('/')[1]}"
            folder = top.joinpath(*repository.split("/")[2:])
            folder.mkdir(parents=True, exist_ok=True)
            runs = {"using": "composite", "steps": [{"shell": "bash", "run": line}]}
            inputs = {key: {} for key in ("name", "path", "pattern")}
            text = json.dumps({"name": str(number), "inputs": inputs, "runs": runs})
            (folder / "action.yml").write_text(text)
            self.flags.append(
                f"--local-repository={'/'.join(repository.split('/')[:2])}@{ref}={top}"
            )

    def job(self, name, event, ref, inputs):
        """Returns the workflow's status and its log."""
        workspace = self.checkout(ref)
        repository = {"full_name": "o/r", "default_branch": "main"}
        (self.scratch / "event.json").write_text(json.dumps({**event, "repository": repository}))
        variables = {
            "GITHUB_API_URL": f"{self.github.url}/api",
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_REPOSITORY": "o/r",
            "CHECKOUT": workspace,
            "ARTIFACTS": tempfile.mkdtemp(dir=self.scratch),
        }
        command = [
            "act",
            name,
            "--no-skip-checkout",
            "-e",
            self.scratch / "event.json",
            *self.flags,
        ]
        command += ["-P", "ubuntu-24.04=-self-hosted", "--action-offline-mode", "--no-cache-server"]
        command += [f"--env={key}={value}" for key, value in variables.items()]
        done = subprocess.run(
            [*command, f"--secret=GITHUB_TOKEN={TOKEN}"],
            cwd=workspace,
            env={**self.env, "ACT_DISABLE_VERSION_CHECK": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return done.returncode, done.stdout

    def assert_gates(self, clean, bad, named):
        status, log = self.pull_request(clean)
        self.assertEqual((status, self.github.comments), (0, []), log)
        status, log = self.pull_request(bad)
        self.assertEqual(status, 1, log)
        self.assertIn(named, "".join(self.github.own_comments()), log)

    def adopt_by_init(self, files):
        self.commit(files)
        self.call("noworse", "init", "--github")
        status, log = self.push({})
        self.assertEqual(status, 0, log)
        self.assertTrue(self.records(), log)

    def test_what_init_writes_for_python(self):
        code = "def double(x):\n    return 2 * x\n"
        test = "from words import double\n\n\ndef test_double():\n    assert double(2) == 4\n"
        self.adopt_by_init(
            {"pyproject.toml": "", "src/words/__init__.py": code, "tests/test_words.py": test}
        )
        self.assert_gates(
            {"src/words/__init__.py": code.replace("2 * x", "x + x")},
            {"src/words/halve.py": "def halve(x):\n    return x / 2\n"},
            "halve.py",
        )

    def test_what_init_writes_for_cmake(self):
        code = "int twice(int x) {\n  return 2 * x;\n}\n"
        self.adopt_by_init({"CMakeLists.txt": CMAKE, "src/words.c": code})
        self.assert_gates(
            {"src/words.c": code.replace("2 * x", "x + x")},
            {"src/words.c": code.replace("return", "int spare;\n  return")},
            "-Wunused-variable",
        )

    def test_the_manuals_first_workflow(self):
        path = ".github/workflows/noworse.yml"
        config = rules(source="{files: .noworse/out.csv, run: cp sizes.csv .noworse/out.csv}")
        files = {path: recipe("github-actions.md", path), "noworse.yaml": config}
        self.assertEqual(self.push({**files, "sizes.csv": sizes(100)})[0], 0)
        self.assert_gates({"sizes.csv": sizes(101)}, {"sizes.csv": sizes(150)}, "parse")

    def test_the_manuals_workflow_of_shards(self):
        path = ".github/workflows/shards.yml"
        suite = ROOT / "tests/conformance/pytest"
        files = {each.name: each.read_text() for each in suite.glob("*.py")}
        files["noworse.yaml"] = (
            "sources: {s: {measure: {command: pytest, instruments: memory}}}\n"
            "rules: [{metric: allocs_per_op, max_regression: 0}]\n"
        )
        self.commit({**files, path: recipe("github-actions.md", path)})
        self.git("push", "-q", "origin", "main")
        bad = files["work.py"].replace("# Planted code goes here.", "KEPT[0] = object()")
        self.assert_gates({"work.py": files["work.py"] + "\n"}, {"work.py": bad}, "test_spin[100]")


if __name__ == "__main__":
    main()
