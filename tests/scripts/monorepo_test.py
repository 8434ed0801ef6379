#!/usr/bin/python3 -B
"""What keeps a repository's teams apart: `paths`, waivers by source, and the base's faults."""

import json

from support.repos import RepoTest, main, sizes

SOURCES = """
sources:
  shop-api: {files: shop/out.csv, paths: [shop, 'lib/*.h', '!shop/docs']}
  shop-web: {files: web/out.csv, paths: 'web/**'}
"""
RULE = "rules: [{id: small, metric: size, max_regression: 0}]\n"


class MonorepoCase(RepoTest):
    def start(self, config=SOURCES + RULE):
        code = dict.fromkeys(["shop/a.c", "shop/docs/a.md", "web/src/a.js", "lib/a.h"], "1")
        self.commit({"noworse.yaml": config, ".gitignore": "out.csv\n", **code})
        self.build(100, 100)
        self.call("noworse", "accept")
        self.commit()
        self.git("switch", "-qc", "topic")

    def build(self, shop, web):
        for folder, size in (("shop", shop), ("web", web)):
            path = self.dev / folder / "out.csv"
            path.write_text(sizes(size)) if size else path.unlink(missing_ok=True)

    def check(self, *flags, status=0):
        self.call("noworse", "check", "--report=json=../r.json", *flags, status=status)
        return json.loads((self.scratch / "r.json").read_text())

    def failing(self, *flags, status=1):
        findings = self.check(*flags, status=status)["findings"]
        return [each["source"] for each in findings if each["status"] == "fail"]


class PathsTest(MonorepoCase):
    def affected_by(self, name, text="2"):
        (self.dev / name).parent.mkdir(parents=True, exist_ok=True)
        with (self.dev / name).open("a") as file:
            file.write(text)
        names = self.call("noworse", "affected", "--base=main").split()
        self.git("reset", "-q", "--hard")
        self.git("clean", "-qfd")
        return names

    def test_what_affects_a_source(self):
        self.commit({"shared.yaml": RULE})
        self.start(SOURCES + "include: [{file: shared.yaml}]\n")
        both = ["shop-api", "shop-web"]
        for name, expected in {
            "README": [],
            "shop/docs/a.md": [],
            "lib/deep/b.h": [],
            "shop/a.c": ["shop-api"],
            "shop/new/untracked.c": ["shop-api"],
            "lib/a.h": ["shop-api"],
            "web/src/a.js": ["shop-web"],
            "baselines/shop-web.txt": ["shop-web"],
            "noworse.yaml": both,
            "shared.yaml": both,
        }.items():
            self.assertEqual(self.affected_by(name, "\n"), expected, name)
        self.assertEqual(self.call("noworse", "affected").split(), both)
        self.git("mv", "shop/a.c", "elsewhere.c")
        self.assertEqual(self.affected_by("README"), ["shop-api"])

    def test_the_last_glob_that_matches_decides(self):
        self.start(SOURCES.replace("'!shop/docs'", "'!shop/docs', shop/docs/a.md") + RULE)
        self.assertEqual(self.affected_by("shop/docs/a.md"), ["shop-api"])
        self.assertEqual(self.affected_by("shop/docs/b.md"), [])

    def test_a_glob_that_is_wholly_taken_out_skips_nothing(self):
        self.start(SOURCES.replace("'web/**'", "[web/src, '!web']") + RULE)
        self.assertEqual(self.failing("--base=main", status=0), [])
        self.assertIn("matches no file", self.check("--base=main")["warnings"][0])

    def test_a_path_through_a_link_stands_for_its_target(self):
        (self.dev / "site").symlink_to("web/src")
        self.start(SOURCES.replace("'web/**'", "site") + RULE)
        self.assertEqual(self.affected_by("web/src/a.js"), ["shop-web"])

    def test_a_skipped_source_is_named_and_not_required(self):
        self.start()
        self.commit({"web/src/a.js": "2"})
        self.build(None, 150)
        report = self.check("--base=main", status=1)
        self.assertEqual(report["skipped_sources"], ["shop-api"])
        self.assertIn("skipped shop-api", report["notes"][0])
        self.assertIn("skipped shop-api", self.call("noworse", "record", "--base=main"))
        self.check(status=2)

    def test_a_misspelt_path_skips_nothing(self):
        self.start(SOURCES.replace("web/**", "wbe/**") + RULE)
        self.commit({"web/src/a.js": "2"})
        self.build(100, 150)
        self.assertIn("wbe/**", self.check("--base=main", status=1)["warnings"][0])

    def test_a_skipped_source_is_not_measured(self):
        made = "run: 'echo ran >> ../ran; cp web/src/a.csv web/out.csv'"
        self.commit({"web/src/a.csv": sizes(100)})
        self.start(SOURCES.replace("paths: 'web/**'", f"paths: web, {made}") + RULE)
        self.commit({"README": "more"})
        for verb in ("measure", "run"):
            self.assertIn("shop-web", self.call("noworse", verb, "--base=main"))
        self.assertFalse((self.scratch / "ran").exists())
        self.commit({"web/src/a.csv": sizes(150)})
        self.call("noworse", "run", "--base=main", status=1)

    def test_narrower_paths_loosen_the_gate(self):
        self.start()
        for old, new, count in (("'lib/*.h', ", "", 1), ("shop, ", "shop, web, ", 0)):
            self.commit({"noworse.yaml": SOURCES.replace(old, new) + RULE})
            self.assertEqual(len(self.check("--base=main")["policy_changes"]), count)

    def test_a_source_whose_record_is_behind_is_recorded(self):
        self.start("baselines: {branch: records}" + SOURCES + RULE)
        self.git("switch", "-q", "main")
        self.commit({"shop/a.c": "never recorded"})
        self.commit({"README": "more"})
        self.assertEqual(self.call("noworse", "affected", "--base=HEAD^"), "shop-api")


class TeamsTest(MonorepoCase):
    def test_sources_are_selected_by_globs(self):
        self.start()
        self.build(150, 150)
        self.assertEqual(self.failing("--source=shop-*"), ["shop-api", "shop-web"])
        self.assertEqual(self.failing("--source=*web"), ["shop-web"])
        self.check("--source=shop-*", "--source=pay-*", status=2)

    def test_a_waiver_excuses_only_its_source(self):
        self.start()
        self.build(150, 150)
        self.assertEqual(self.failing("--waive=shop-api/small:parse", "--reason=x"), ["shop-web"])
        self.check("--waive=shop/small", "--reason=x", status=2)
        waiver = "waivers: [{rule: small, source: %s, reason: x}]\n"
        self.commit({"noworse.yaml": SOURCES + RULE + waiver % "shop-web"})
        self.assertEqual(self.failing(), ["shop-api"])
        self.commit({"noworse.yaml": SOURCES + RULE + waiver % "'shop-*'"})
        self.assertEqual(self.check("--base=HEAD^")["policy_changes"][0]["kind"], "waiver widened")
        self.commit({"noworse.yaml": SOURCES + RULE + waiver % "shop"})
        self.assertIn('no source "shop"', self.check(status=2)["errors"][0])

    def test_a_broken_source_does_not_stop_the_others_from_being_recorded(self):
        self.start("baselines: {branch: noworse-baselines}" + SOURCES + RULE)
        self.commit()
        self.build(None, 100)
        output = self.call("noworse", "record", "--push", status=2)
        self.assertIn("shop-api was not recorded", output)
        head = self.git("rev-parse", "HEAD")
        self.assertEqual(
            [path.split("@")[0] for path in self.records() if head in path], ["shop-web"]
        )

    def test_a_rule_that_the_base_fails_is_said_to(self):
        self.start(SOURCES + "rules: [{id: small, metric: size, max: 60}]\n")
        self.commit({"web/src/a.js": "2"})
        (self.dev / "web/out.csv").write_text("name,size\nparse,101\nprint,70\n")
        report = self.check("--base=main", status=1)
        at_base = {each["name"]: each["fails_at_base"] for each in report["findings"]}
        self.assertEqual(at_base, {"parse": True, "print": False})
        self.assertEqual(report["alerts"], ["the base already fails small"])

    def test_so_is_a_regression_that_was_merged_without_its_baseline(self):
        self.start(SOURCES.replace(", paths: 'web/**'", "") + RULE)
        self.build(100, 150)
        self.git("add", "--force", "web/out.csv")
        self.commit()
        self.assertFalse(self.check("--base=main", status=1)["findings"][0]["fails_at_base"])
        self.assertTrue(self.check("--base=HEAD", status=1)["findings"][0]["fails_at_base"])

    def test_timings_that_wobble_in_a_baseline_are_one_line_after_the_rest(self):
        def bench(*times):
            return "".join(f"BenchmarkB{i}-2 100 {ns} ns/op\n" for i, ns in enumerate(times))

        config = "sources: {bench: bench.txt}\nrules: [{metric: time, max_regression: 10%}]\n"
        for times in ((100, 100, 100, 100), (101, 150, 103, 102)):
            (self.dev / "bench.txt").write_text(bench(*times))
            (self.dev / "noworse.yaml").write_text(config)
            self.call("noworse", "accept")
            self.commit()
        text = self.call("noworse", "check", "--base=HEAD^", "--format=markdown")
        real, wobbles = [line for line in text.splitlines() if "worsened" in line]
        self.assertIn("B1", real)
        self.assertIn("3 noisy values", wobbles)


class InitTest(RepoTest):
    def write(self, path):
        (self.dev / path).parent.mkdir(parents=True, exist_ok=True)
        (self.dev / path).write_text(f"Benchmark{len(path)}-2 100 {len(path)} ns/op\n")

    def test_sources_are_named_after_their_folders(self):
        for path in ("services/orders/build/bench.txt", "services/billing/bench.txt"):
            self.write(path)
        self.call("noworse", "init")
        self.assertEqual(
            self.call("noworse", "affected").split(), ["billing-bench", "orders-bench"]
        )

    def test_baselines_that_any_change_rewrites_are_marked_as_generated(self):
        self.write("bench.txt")
        self.commit(
            {".gitattributes": "*.png binary", "complexity.txt": "1\t1\t9\t1\t5\ta.c(3): f\n"}
        )
        self.call("noworse", "init")
        paths = ["baselines/bench.txt", "baselines/arm/bench.txt", "baselines/code.txt"]
        marks = self.git("check-attr", "linguist-generated", *paths).splitlines()
        self.assertEqual([line.split()[-1] for line in marks], ["set", "set", "unspecified"])
        self.assertIn("binary: set", self.git("check-attr", "binary", "a.png"))

    def test_adding_keeps_what_the_file_has(self):
        self.write("orders/bench.txt")
        self.write("search/bench.txt")
        for text in (
            "sources:\n    mine: orders/bench.txt # Ours.\n\n"
            "# Packs.\ninclude:\n- {pack: benchmarks, source: mine}",
            "sources: {mine: orders/bench.txt}\r\n# Packs.\r\ninclude: [{pack: benchmarks}]\r\n",
            "# Packs.\nrules: [{source: mine, max_regression: 1%}]\n"
            "sources:\n  mine:\n    files: orders/*.txt\n",
        ):
            (self.dev / "noworse.yaml").write_bytes(text.encode())
            self.call("noworse", "init", "--add")
            self.assertEqual(self.call("noworse", "affected").split(), ["mine", "search-bench"])
            self.assertIn("# Packs.", (self.dev / "noworse.yaml").read_text())
            self.call("noworse", "accept")
            self.call("noworse", "check", "--source=search-bench")
            self.assertIn("nothing", self.call("noworse", "init", "--add"))

    def test_a_file_that_cannot_be_extended_stays_as_it_is(self):
        self.write("orders/bench.txt")
        self.write("search/bench.txt")
        text = "{sources: {mine: orders/bench.txt}, include: [{pack: benchmarks}]}\n"
        (self.dev / "noworse.yaml").write_text(text)
        self.assertIn("search-bench:", self.call("noworse", "init", "--add", status=2))
        self.assertEqual((self.dev / "noworse.yaml").read_text(), text)


if __name__ == "__main__":
    main()
