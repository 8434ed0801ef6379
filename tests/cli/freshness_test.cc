// Which files `check`, `accept` and `record` take for evidence of the working tree.

#include <string>
#include <string_view>

#include "support/project.h"

namespace noworse::testing {
namespace {

// The size that is measured is the number in main.c, and `runs` counts the measurements.
class ReceiptTest : public ::testing::Test {
 protected:
  ReceiptTest() {
    project_.Write(
        "weigh.sh",
        "echo >> runs; printf 'name,size\\napp,%s\\n' $(cat main.c) > m.out; exit ${STATUS:-0}\n");
    project_.Shell(
        "git init -qb main; printf '*.out\\nruns\\n' > .gitignore; echo 100 > main.c; echo 1 > "
        "other.c");
    Configure("");
    project_.Do("accept --measure");
    project_.Shell("git add .; git commit -qm base; git switch -qc topic");
  }
  ~ReceiptTest() override { unsetenv("STATUS"); }

  void Configure(std::string_view keys) const {
    project_.Write("noworse.yaml", Cat("sources: {m: {files: '*.out', run: sh weigh.sh", keys,
                                       "}}\nrules: [{max_regression: 0}]\n"));
  }
  std::string After(const std::string& shell, std::string_view line = "check") const {
    project_.Shell(shell);
    return Outcome(project_.Gate(line));
  }
  size_t Runs() const { return Contents(project_.Path("runs")).size(); }

  const Project project_;
};

TEST_F(ReceiptTest, EveryVerbRefusesWhatWasMeasuredBeforeAnEdit) {
  EXPECT_HAS(After("echo 200 > main.c"), "main.c has changed since m.out was made; add --measure");
  for (const std::string_view verb : {"accept", "record"})
    EXPECT_HAS(project_.Run(verb).err, "is stale");
  const Report assumed = project_.Gate("check --assume-fresh");
  EXPECT_EQ(Outcome(assumed), "pass");
  EXPECT_HAS(Join(assumed.notes, ""), "--assume-fresh");
  EXPECT_EQ(Runs(), 1U);
  EXPECT_EQ(After("true", "check --measure"), "fail: app");
  EXPECT_EQ(After("git commit -qam more", "check --measure"), "fail: app");
  EXPECT_EQ(Runs(), 2U);
}

TEST_F(ReceiptTest, ContentDecidesAndNotDates) {
  EXPECT_EQ(After("echo 90 > main.c", "check --measure"), "pass");
  for (const char* harmless :
       {"git stash -q; git stash pop -q",
        "echo Words. > README.md; mkdir docs; echo a > docs/a.txt", "echo x > build.log",
        "git add .; git commit -qm all", "git switch -q main; git switch -q topic",
        "git commit -q --amend -m other; touch *.c", "chmod +x other.c"})
    EXPECT_EQ(After(harmless), "pass") << harmless;
  for (const char* edit :
       {"echo 1 > new.c", "sleep 0.02; echo 1 > Makefile", "rm other.c",
        "echo 2 > other.c; touch -d 2001-01-01 other.c", "git checkout -q main -- main.c"}) {
    EXPECT_HAS(After(edit), "is stale") << edit;
    EXPECT_EQ(After("git reset -q --hard; git clean -qf"), "pass") << edit;
  }
}

TEST_F(ReceiptTest, PathsNarrowWhatCountsUnlessOneIsMisspelt) {
  Configure(", paths: [main.c, '**.sh']");
  EXPECT_EQ(After("echo 2 > other.c"), "pass");
  EXPECT_HAS(After("echo >> weigh.sh"), "weigh.sh has changed");
  Configure(", paths: [mian.c]");
  EXPECT_HAS(After("git checkout -q weigh.sh"), "other.c has changed");
}

TEST_F(ReceiptTest, ALogIsNoInputOfPathsThatCoverEverything) {
  Configure(", paths: ['.', '!**/*.md']");
  EXPECT_EQ(After("sleep 0.02; echo x > test.log; echo x > artifact.zip"), "pass");
  EXPECT_HAS(After("echo x > Makefile"), "Makefile has changed");
}

TEST_F(ReceiptTest, AFileThatGitTakesForUnchangedIsStillRead) {
  EXPECT_EQ(
      After("git update-index --assume-unchanged main.c; echo 200 > main.c", "check --measure"),
      "fail: app");
}

TEST_F(ReceiptTest, AnEditWhileTheCommandRunsIsBuiltAndMeasured) {
  project_.Write("noworse.yaml",
                 "sources: {m: {files: m.out, setup: cp main.c built.log, run: 'echo 200 > main.c; "
                 "printf \"name,size\\napp,%s\\n\" $(cat built.log) > m.out'}}\n"
                 "rules: [{max_regression: 0}]\n");
  EXPECT_EQ(After("true", "check --measure"), "fail: app");
}

TEST_F(ReceiptTest, AStashWhileTheCommandRunsIsNoticed) {
  project_.Shell(
      "mv weigh.sh own.sh; echo '[ -e once.log ] || { git stash -q; sh own.sh; sleep 0.02; git "
      "stash pop -q; touch once.log; exit; }; sh own.sh' > weigh.sh; git add .; git commit -qm "
      "stash");
  EXPECT_EQ(After("echo 200 > main.c", "check --measure"), "fail: app");
}

TEST_F(ReceiptTest, OnlyACommandThatFinishedLeavesEvidence) {
  setenv("STATUS", "1", 1);
  EXPECT_EQ(project_.Run("measure").status, 2);
  EXPECT_HAS(After("true"), "did not finish");
  Configure(", exit_codes: [0, 1]");
  EXPECT_EQ(After("true", "check --measure"), "pass");
  Configure(", exit_codes: [0, 2]");
  EXPECT_HAS(After("true"), "made by other commands");
  EXPECT_HAS(After("true", "check --measure"), "exited with status 1");
  EXPECT_EQ(After("STATUS=0 sh weigh.sh"), "pass");
}

TEST_F(ReceiptTest, ANewDateDoesNotKeepAFileFromBeingMadeAgain) {
  EXPECT_EQ(After("echo 200 > main.c; touch -d '1 second' m.out", "check --measure"), "fail: app");
}

TEST_F(ReceiptTest, AFileThatIsNoLongerWrittenIsLeftOutButNotDeleted) {
  EXPECT_EQ(After("printf 'name,size\\nold,5\\n' > old.out; echo 99 > main.c", "check --measure"),
            "pass");
  EXPECT_EQ(project_.Gate().sources.at(0).series, 1U);
  EXPECT_TRUE(PathExists(project_.Path("old.out")));
}

// Another tool writes the report, which covers a.py.
class ForeignFileTest : public ::testing::Test {
 protected:
  static constexpr std::string_view kWrite =
      "printf 'SF:a.py\\nDA:1,1\\nend_of_record\\n' > lcov.info; ";

  ForeignFileTest() {
    project_.Shell(Cat(
        "git init -qb main; echo lcov.info > .gitignore; echo 1 > a.py; echo 1 > b.js; ", kWrite));
    project_.Do("accept");
    project_.Shell("git add .; git commit -qm base; git switch -qc topic");
  }
  std::string After(const std::string& shell) const {
    project_.Shell(shell);
    return Outcome(project_.Gate());
  }

  const Project project_{
      "sources: {m: lcov.info}\nrules: [{metric: coverage, max_regression: 0}]\n"};
};

TEST_F(ForeignFileTest, ItIsStaleOnceAFileThatItNamesChanges) {
  EXPECT_EQ(After("echo 2 > b.js"), "pass");
  EXPECT_HAS(After("echo 2 > a.py"), "a.py has changed since lcov.info was written");
  EXPECT_HAS(After(Cat(kWrite, "touch -d '1 minute ago' lcov.info")),
             "a.py is newer than lcov.info");
  EXPECT_EQ(After(std::string(kWrite)), "pass");
  EXPECT_EQ(After("git stash -q; git stash pop -q; touch -d '1 second' a.py; git commit -qam edit"),
            "pass");
}

TEST_F(ForeignFileTest, ASwitchAndBackIsHarmlessButADeletedTestIsNot) {
  EXPECT_EQ(After(Cat("echo 2 > a.py; echo 1 > test_a.py; git add .; git commit -qm edit; ", kWrite,
                      "sleep 0.02; git switch -q main; git switch -q topic")),
            "pass");
  EXPECT_HAS(After("git rm -q test_a.py"), "test_a.py has changed");
}

TEST_F(ForeignFileTest, ATestThatWasDeletedBeforeAnyCheckIsMissed) {
  project_.Shell(
      "mkdir tests; touch tests/test_a.py tests/test_b.py; git add .; git commit -qm tests");
  EXPECT_HAS(After(Cat(kWrite, "sleep 0.02; git rm -q tests/test_b.py")),
             "test_b.py was deleted after");
  EXPECT_EQ(After(Cat(kWrite, "sleep 0.02; touch tests/notes.log")), "pass");
}

TEST_F(ForeignFileTest, AReportMadeJustAfterASwitchIsOfThatBranch) {
  // Git's log gets dates that put the switch into the second in which the report was written.
  EXPECT_HAS(After(Cat("echo 2 > a.py; git commit -qam edit; git gc -q; now=$(date +%s); "
                       "sed -i -E \"s/> [0-9]+ /> $((now - 60)) /\" .git/logs/HEAD; "
                       "GIT_COMMITTER_DATE=\"@$now +0000\" git switch -q main; ",
                       kWrite,
                       "touch -d @$now lcov.info; GIT_COMMITTER_DATE=\"@$((now + 1)) +0000\" git "
                       "switch -q topic")),
             "a.py is newer than lcov.info");
}

TEST_F(ForeignFileTest, ThePackagesTestsAndSettingsAreInputs) {
  project_.Shell(
      "mkdir -p src/m; touch src/m/b.py pyproject.toml; git add .; git commit -qm package");
  for (const char* file : {"pyproject.toml", "conftest.py", ".coveragerc"}) {
    project_.Shell("printf 'SF:src/m/b.py\\nDA:1,1\\nend_of_record\\n' > lcov.info");
    project_.Do("accept --force");
    EXPECT_HAS(After(Cat("sleep 0.02; echo x >> ", file)), Cat(file, " has changed"));
  }
}

TEST(ForeignFindingsTest, NewSettingsAModeAndAnyCodeOfThePackageAreInputs) {
  const Project project(
      "sources: {m: {files: lint.out, format: diagnostics}}\ninclude: [{pack: findings}]\n");
  project.Shell(
      "git init -qb main; echo '*.out' > .gitignore; mkdir src lib; touch src/a.py lib/b.py "
      "pyproject.toml Makefile; git add .; git commit -qm base");
  for (const char* edit :
       {"touch ruff.toml", "echo x > Makefile", "echo x > lib/b.py", "chmod +x src/a.py"}) {
    project.Write("lint.out", "src/a.py:1:1: F401 unused\n");
    project.Do("accept");
    project.Shell(Cat("sleep 0.02; ", edit));
    EXPECT_HAS(Outcome(project.Gate()), "is stale") << edit;
  }
}

TEST(ForeignFindingsTest, AProgramThatABuildLeftBehindIsNoInput) {
  const Project project(
      "sources: {m: {files: lint.out, format: diagnostics, paths: [.]}}\n"
      "include: [{pack: findings}]\n");
  project.Shell(
      "git init -qb main; echo '*.out' > .gitignore; touch a.c; git add .; git commit -qm base");
  project.Write("lint.out", "a.c:1:1: warning: unused [-Wunused]\n");
  project.Do("accept");
  project.Shell("sleep 0.02; printf '\\177ELF' > app");
  EXPECT_EQ(Outcome(project.Gate()), "pass");
  project.Shell("echo '#!/bin/sh' > script");
  EXPECT_HAS(Outcome(project.Gate()), "is stale");
}

TEST(UnfinishedToolTest, FindingsDoNotVanishFromAWholeFolder) {
  const Project project(
      "sources: {m: {files: lint.out, format: diagnostics}}\ninclude: [{pack: findings}]\n");
  project.Shell(
      "git init -qb main; echo '*.out' > .gitignore; mkdir src tests; touch src/a.py src/b.py "
      "tests/c.py; "
      "printf '%s:1:1: error: wrong type [arg-type]\\n' */*.py > lint.out");
  project.Do("accept");
  project.Shell("git add .; git commit -qm base; sed -i /src.a/d lint.out");
  EXPECT_EQ(Outcome(project.Gate()), "pass");
  project.Shell("sed -i /src/d lint.out");
  EXPECT_HAS(Outcome(project.Gate()), "check that the linter ran");
  project.Shell("touch pytest.ini; git add pytest.ini; touch lint.out");
  EXPECT_HAS(Outcome(project.Gate()), "check that the linter ran");
}

TEST(UnfinishedToolTest, NoEditToOtherCodeRemovesAFindingOfRuff) {
  const Project project(
      "sources: {m: {files: lint.out, format: diagnostics}}\ninclude: [{pack: findings}]\n");
  project.Shell(
      "git init -qb main; echo '*.out' > .gitignore; touch a.py b.py c.py d.py uv.lock; "
      "printf '%s.py:1:1: F401 unused\\n' a b > lint.out; echo 'c.py:1:1: INP001 bare' >> "
      "lint.out");
  project.Do("accept");
  project.Shell("git add .; git commit -qm base; echo 1 > d.py; sed -i /^c.py/d lint.out");
  EXPECT_EQ(Outcome(project.Gate()), "pass");
  project.Shell("sed -i /^a.py/d lint.out");
  EXPECT_HAS(Outcome(project.Gate()), "did not change, such as a.py");
  project.Shell("echo newer > uv.lock; touch lint.out");
  EXPECT_EQ(Outcome(project.Gate()), "pass");
}

// Two files have findings, which the test then removes from the report.
class VanishingTest : public ::testing::Test {
 protected:
  void Start(std::string_view finding) const {
    project_.Write("pyproject.toml", "[project]\nversion = \"1\"\n[tool.ruff]\nfix = false\n");
    project_.Shell(
        Cat("git init -qb main; echo '*.out' > .gitignore; touch lib.py other.py; "
            "echo 'import lib' | tee a.py > b.py; printf '%s.py:1:1: ",
            finding, "\\n' a b > lint.out"));
    project_.Do("accept");
    project_.Shell("git add .; git commit -qm base; git switch -qc topic");
  }
  std::string After(std::string_view shell) const {
    project_.Shell(Cat(shell, "; echo 'All checks passed!' > lint.out"));
    return Outcome(project_.Gate());
  }

  const Project project_{
      "sources: {m: {files: lint.out, format: diagnostics}}\ninclude: [{pack: findings}]\n"};
};

TEST_F(VanishingTest, OnlyTheLintersPartOfASharedFileIsItsSettings) {
  Start("F401 unused");
  EXPECT_HAS(After("sed -i s/1/2/ pyproject.toml"), "check that the linter ran");
  EXPECT_EQ(After("sed -i s/false/true/ pyproject.toml"), "pass");
  EXPECT_EQ(After("git checkout -q pyproject.toml; touch ruff.toml"), "pass");
}

TEST_F(VanishingTest, AFixInImportedCodeMayClearEveryCaller) {
  Start("error: wrong type [arg-type]");
  EXPECT_HAS(After("echo 1 > other.py"), "check that the linter ran");
  EXPECT_EQ(After("echo 1 > lib.py"), "pass");
  project_.Shell(": > lint.out");
  EXPECT_HAS(Outcome(project_.Gate()), "check that the linter ran");
}

TEST_F(VanishingTest, AFileThatDoesNotParseHasNoGains) {
  Start("F401 unused");
  project_.Shell("echo '(' >> a.py; sed -i '1s/F401/E999/' lint.out");
  EXPECT_HAS(project_.Run("accept --improved").err, "could not check a.py");
}

TEST(UnfinishedToolTest, ALinterThatFoundNoFileHasCheckedNothing) {
  const Project project(
      "sources: {m: {files: l.out, format: diagnostics, run: 'echo No Python files found >&2; : > "
      "l.out'}}\ninclude: [{pack: findings}]\n");
  EXPECT_HAS(project.Run("measure").err, "looked at no file");
}

TEST(OtherCheckoutTest, PythonImportsThisTreeThoughAnotherIsInstalled) {
  const Project project(
      "sources: {m: {files: m.out, run: 'python3 -B -c \"import app\" > m.out'}}\nrules: "
      "[{max_regression: 0}]\n");
  const Scratch other;
  project.Shell(
      Cat("git init -qb main; echo m.out > .gitignore; mkdir src; touch pyproject.toml; "
          "printf 'print(\"name,size\\\\napp,100\")' > src/app.py; git add .; git commit -qm base; "
          "git clone -q . ",
          other.Path("clone"), "; python3 -m venv --without-pip ", other.Path("venv"), "; cd ",
          other.Path("venv"), "/lib/python*/site-packages; echo ", other.Path("clone/src"),
          " > app.pth"));
  const std::string path = getenv("PATH");
  setenv("PATH", Cat(other.Path("venv/bin:"), path).c_str(), 1);
  project.Do("accept --measure");
  project.Shell("sed -i s/100/200/ src/app.py");
  for (const char* line : {"check --measure", "run --base main"})
    EXPECT_EQ(Outcome(project.Gate(line)), "fail: app") << line;
  setenv("PATH", path.c_str(), 1);
  setenv("PYTHONPATH", other.Path("clone/src").c_str(), 1);
  EXPECT_EQ(Outcome(project.Gate("run --base main")), "fail: app");
  unsetenv("PYTHONPATH");
}

TEST(OtherCheckoutTest, AnInstalledCopyMustBeUpToDateOnlyIfItIsOfThisProject) {
  const Project project(
      "sources: {m: {files: m.out, run: 'python3 -B app.py > m.out'}}\nrules: [{max: 100}]\n");
  const Scratch other;
  const std::string packages = Cat("cd ", other.Path("venv"), "/lib/python*/site-packages; ");
  project.Shell(Cat(
      "git init -qb main; echo m.out > .gitignore; touch pyproject.toml; "
      "printf 'print(\"name,size\\\\napp,100\")' > app.py; git add .; git commit -qm base; "
      "python3 -m venv --without-pip ",
      other.Path("venv"), "; ", packages,
      R"(touch app.py other.py; mkdir p-1.dist-info; cd p-1.dist-info; echo Name: p > METADATA; )"
      R"(echo '{"url": "file:///elsewhere", "dir_info": {}}' > direct_url.json; )"
      R"(printf 'app.py,,\nother.py,,\n' > RECORD)"));
  const std::string path = getenv("PATH");
  setenv("PATH", Cat(other.Path("venv/bin:"), path).c_str(), 1);
  EXPECT_EQ(project.Run("measure").status, 0);
  project.Write("pyproject.toml", "[project]\nname = \"P\"\n");
  EXPECT_HAS(project.Run("measure").err, "older copy of app.py");
  project.Write("pyproject.toml", "");
  project.Shell(Cat(packages, "echo app.py,, > p-1.dist-info/RECORD"));
  EXPECT_HAS(project.Run("measure").err, "older copy of app.py");
  setenv("PATH", path.c_str(), 1);
}

TEST(UnfinishedToolTest, TheLogOfAnIncrementalBuildIsMadeWhole) {
  for (const char* keys : {"run: 'make > w.log 2>&1'", "run: sh build.sh, format: diagnostics",
                           "setup: 'make -s 2> w.log'"}) {
    const Project project(
        Cat("sources: {m: {files: w.log, ", keys, "}}\ninclude: [{pack: findings}]\n"));
    project.Write("Makefile", "all: a.o b.o\nCFLAGS = -Wall\n");
    project.Write("build.sh", "make > w.log 2>&1\n");
    project.Shell(
        "git init -qb main; echo '*.o' > .gitignore; echo w.log >> .gitignore; "
        "echo 'void a(void) {}' > a.c; echo 'void b(void) { int old; }' > b.c");
    project.Do("accept --measure");
    project.Shell(
        "git add .; git commit -qm base; git switch -qc topic; "
        "echo 'void c(void) { int fresh; }' >> a.c; make > /dev/null 2>&1; touch -r a.c date.o");
    EXPECT_EQ(Outcome(project.Gate("check --measure")), "fail: -Wunused-variable") << keys;
    project.Shell("[ ! a.c -nt date.o ] && make -q");
  }
}

TEST_F(ForeignFileTest, ItIsStaleOnceTheEditThatItSawIsUndone) {
  EXPECT_HAS(After(Cat("echo 2 > a.py; git commit -qam edit; sleep 2.1; echo 3 > a.py; ", kWrite,
                       "sleep 0.1; git stash -q")),
             "a.py is newer than lcov.info");
}

TEST_F(ForeignFileTest, ItIsStaleOnceAnOlderFileIsMovedIntoPlace) {
  EXPECT_HAS(After(Cat("echo 2 > a.bak; ", kWrite, "sleep 2.1; mv a.bak a.py")),
             "a.py was put there after lcov.info");
}

TEST_F(ForeignFileTest, CommitsThatAreNotYetPushedToTheDefaultBranchAreTheChange) {
  project_.Write("noworse.yaml",
                 "sources: {m: lcov.info}\nrules: [{metric: coverage, changed: true, min: 80%}]\n");
  project_.Shell(
      "git switch -q main; git commit -qam rules; git remote add origin .; git fetch -q origin");
  EXPECT_HAS(After("echo 2 >> a.py; git commit -qam more; "
                   "printf 'SF:a.py\\nDA:1,1\\nDA:2,0\\nend_of_record\\n' > lcov.info"),
             "fail");
  EXPECT_EQ(After("git fetch -q origin"), "pass");
}

TEST_F(ForeignFileTest, AnArtifactMayBeOlderThanTheCheckout) {
  EXPECT_EQ(After(Cat("echo 2 > a.py; GIT_COMMITTER_DATE='2020-01-01 00:00' git commit -qam edit; ",
                      kWrite, "touch -d 2020-01-02 lcov.info")),
            "pass");
}

TEST_F(ForeignFileTest, ACommittedReportMustBePartOfTheChange) {
  project_.Shell(
      "git switch -q main; git add -f lcov.info; git commit -qm report; git switch -qC topic");
  EXPECT_EQ(After("echo 2 > b.js; git commit -qam other"), "pass");
  EXPECT_HAS(After("echo 2 > a.py; git commit -qam edit; touch -r a.py lcov.info"),
             "is still what the base committed");
  EXPECT_EQ(After("touch -d '1 second' lcov.info"), "pass");
}

TEST(UnfinishedToolTest, FindingsDoNotVanishFromFilesThatDidNotChange) {
  const Project project(
      "sources: {m: {files: lint.out, format: diagnostics}}\ninclude: [{pack: findings}]\n");
  project.Shell(
      "git init -qb main; echo '*.out' > .gitignore; touch a.py b.py c.py lint.toml; printf "
      "'%s.py:1:1: F401 unused\\n' a b > lint.out");
  project.Do("accept");
  project.Shell(
      "git add .; git commit -qm base; git switch -qc topic; echo 1 > c.py; : > lint.out");
  EXPECT_HAS(Outcome(project.Gate()), "check that the linter ran");
  EXPECT_EQ(project.Run("accept --improved").status, 2);
  project.Shell("echo ignore > lint.toml; echo > lint.out");
  EXPECT_HAS(Outcome(project.Gate()), "check that the linter ran");
  project.Write("noworse.yaml",
                "sources: {m: {files: lint.out, format: diagnostics, run: 'echo > "
                "lint.out'}}\ninclude: [{pack: findings}]\n");
  project.Do("measure");
  EXPECT_EQ(Outcome(project.Gate()), "pass");
}

TEST(UnfinishedToolTest, NeitherAPipeNorOrTrueHidesACrash) {
  for (const char* ending : {"| tee lint.out", "> lint.out || true", "| cat > lint.out; true"}) {
    const Project project(
        Cat("sources: {m: {files: lint.out, format: diagnostics, run: 'sh lint.sh ", ending,
            "'}}\nrules: [{metric: findings, max: 1}]\n"));
    const auto with = [&](std::string_view script) {
      project.Write("lint.sh", script);
      return project.Run("measure").status;
    };
    EXPECT_EQ(with("exit 0"), 0) << ending;
    EXPECT_EQ(with("echo 'a.py:1:1: F401 unused'; exit 1"), 0) << ending;
    EXPECT_EQ(with("exit 2"), 2) << ending;
    EXPECT_EQ(with("echo 'a.py:1:1: F401 unused'; kill -9 $$"), 2) << ending;
  }
  const Project clean(
      "sources: {m: {files: lint.out, format: diagnostics, run: 'yes | head -1 | grep warning > "
      "lint.out || true'}}\nrules: [{max: 0}]\n");
  clean.Do("measure");
}

TEST_F(ReceiptTest, ACopyKeepsItsReceipt) {
  EXPECT_HAS(After("echo 200 > main.c; touch -d '1 minute' m.out .noworse/.receipts/m"),
             "main.c has changed");
  EXPECT_EQ(After("git checkout -q main.c"), "pass");
}

TEST(UnfinishedToolTest, ASizeDoesNotFallToZero) {
  const Project project(
      "sources: {m: {files: dist, format: file-size}}\ninclude: [{pack: bundle-size}]\n");
  project.Shell("mkdir -p dist/assets; seq 9000 > dist/assets/app-1b2c3d4e.css");
  project.Do("accept");
  project.Shell(": > dist/assets/app-1b2c3d4e.css");
  EXPECT_HAS(Outcome(project.Gate()), "to 0, so its build seems to have failed");
  EXPECT_EQ(project.Run("accept").status, 2);
  project.Shell("rm dist/assets/*; seq 4000 > dist/assets/app-9f8e7d6c.css");
  project.Do("accept --improved");
  project.Shell("rm dist/assets/*; seq 8900 > dist/assets/app-5a4b3c2d.css");
  EXPECT_EQ(project.Gate().verdict, Verdict::kFail);
}

TEST(UnfinishedToolTest, AFileWithoutItsEndMayNotLackASeries) {
  const Project project("sources: {m: m.out}\nrules: [{max_regression: 5%}]\n");
  const std::string start =
      "goos: linux\ngoarch: amd64\nBenchmarkA 1 5 ns/op\nBenchmarkB 1 5 ns/op\n";
  project.Write("m.out", start + "BenchmarkC 1 5 ns/op\n");
  project.Do("accept");
  EXPECT_EQ(Outcome(project.Gate()), "pass");
  project.Write("m.out", start);
  EXPECT_HAS(Outcome(project.Gate()), "so is it whole?");
}

TEST(NoGuessTest, WhatIsMisspeltOrMixedIsRefused) {
  const Project project;
  EXPECT_HAS(project.Run("run true true --instrument instructons").err, "did you mean");
  project.Write("a.json", R"({"name": "a", "size": 1, "error": {"message": "refused"}})");
  const auto shown = [&](const std::string& layout) {
    const CliResult result = RunCli(
        {"show", "a.json", "--json", Cat("{name: name, metrics: {size: size}, ", layout, "}")},
        project.root());
    return result.out + result.err;
  };
  EXPECT_HAS(shown("variant: inptu"), "no row has \"inptu\"");
  EXPECT_HAS(shown("failed: error"), "failed: refused");
  std::string log = "BenchmarkA 1 5 ns/op\n";
  for (int line = 0; line < 60'000; ++line) log += "compiling something else\n";
  project.Write("log", log + "test b ... bench:  900 ns/iter (+/- 1)\n");
  EXPECT_HAS(project.Run("show log").err, "it holds results as both");
}

}  // namespace
}  // namespace noworse::testing
