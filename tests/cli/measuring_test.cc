// `run` and `check --retry`. The commands print made-up times, so nothing here depends on a clock.

#include <unistd.h>

#include "support/project.h"

namespace noworse::testing {
namespace {

constexpr std::string_view kMeasuredRules = R"(
sources:
  bench: {files: out.txt, setup: sh setup.sh, run: sh bench.sh}
rules:
  - {id: speed, source: bench, max_regression: 5%}
)";

std::string PrintsTime(std::string_view nanoseconds) {
  return Cat("echo BenchmarkWork-2 1000 ", nanoseconds, " ns/op > out.txt\n");
}

class PairedRunTest : public ::testing::Test {
 protected:
  PairedRunTest() {
    project_.Write("setup.sh", "echo >> setups\n");
    project_.Write("bench.sh", PrintsTime("100"));
    project_.Shell("git init -q -b main; git add .; git commit -qm base");
  }
  ~PairedRunTest() override {
    EXPECT_EQ(project_.Shell("git worktree list | wc -l"), "1\n") << "a worktree was left";
  }

  Report RunWith(const std::string& script, std::string_view flags = "") const {
    project_.Write("bench.sh", script);
    return project_.Gate(Cat("run --base main", flags));
  }

  const Project project_{kMeasuredRules};
};

TEST_F(PairedRunTest, StopsOnceSettledAndSetsUpOnce) {
  const Report same = RunWith(PrintsTime("101"));
  EXPECT_EQ(Outcome(same), "pass");
  EXPECT_HAS(Join(same.notes, ""), "measured 3 pairs");
  EXPECT_EQ(Contents(project_.Path("setups")), "\n");
  EXPECT_EQ(Outcome(RunWith(PrintsTime("110"))), "fail: Work");
  EXPECT_FALSE(PathExists(project_.Path("baselines")));
}

TEST_F(PairedRunTest, ACommandThatOutlastsItsTimeIsStopped) {
  EXPECT_HAS(Outcome(RunWith(PrintsTime("1") + "sleep 6000\n", " --budget 50ms")),
             "within the budget");
  // A busy machine may have stopped the command before it wrote anything.
  EXPECT_EQ(project_.Gate().verdict, Verdict::kError);
  EXPECT_HAS(Outcome(RunWith("", " --budget 5")), "expected a time");
  project_.Write("setup.sh", "sleep 6000\n");
  EXPECT_HAS(Outcome(RunWith("", " --setup-timeout 50ms")), "a longer --setup-timeout");
}

TEST_F(PairedRunTest, AHangAfterTheFirstPairIsNoPass) {
  EXPECT_HAS(Outcome(RunWith(Cat("[ ! -e once ] || sleep 6000; touch once\n", PrintsTime("100")),
                             " --budget 6s")),
             "hangs");
}

TEST_F(PairedRunTest, AFileFromBeforeIsNeitherTakenNorLost) {
  project_.Shell(PrintsTime("100") + "touch -d 2020-01-01 out.txt");
  EXPECT_HAS(Outcome(RunWith("true\n")), "did not write");
  EXPECT_EQ(project_.Shell("wc -l < out.txt; date -r out.txt +%Y"), "1\n2020\n");
}

TEST_F(PairedRunTest, TheBaseKeepsItsBuildUnlessItsSetUpFailedOrChanged) {
  const Scratch outside;
  project_.Write("setup.sh", Cat("[ -e built ] || { echo >> ", outside.Path("builds"),
                                 "; touch built; [ -e ", outside.Path("works"), " ]; }\n"));
  project_.Shell("git commit -qam count; touch built");
  const auto builds = [&](std::string_view flags = "") {
    RunWith(PrintsTime("100"), flags);
    return Contents(outside.Path("builds")).size();
  };
  EXPECT_EQ(builds(), 1U);
  outside.Write("works", "");
  EXPECT_EQ(builds(), 2U);
  EXPECT_EQ(builds(), 2U);
  EXPECT_EQ(builds(" --no-cache"), 3U);
  project_.Write("noworse.yaml", ReplaceAll(kMeasuredRules, "sh setup.sh", "sh ./setup.sh"));
  EXPECT_EQ(builds(), 4U);
}

TEST_F(PairedRunTest, AKeptBaseIsSetUpAgain) {
  project_.Write("setup.sh", "mkdir build && echo $(($(cat work) * ${BLOAT:-1})) > build/time\n");
  project_.Write("bench.sh", PrintsTime("$(cat build/time)"));
  project_.Shell("echo 100 > work; git add .; git commit -qm work; echo 150 > work");
  setenv("BLOAT", "3", 1);
  EXPECT_EQ(Outcome(project_.Gate("run --base main")), "fail: Work");
  unsetenv("BLOAT");
  project_.Shell("rm -r build");
  EXPECT_EQ(FindingFor("Work", project_.Gate("run --base main")).baseline, 100);
}

TEST_F(PairedRunTest, TheBasesSearchPathsLeadIntoItsOwnTree) {
  project_.Write("bench.sh", PrintsTime("$(cat \"${CODE_PATH#*:}/work\")"));
  project_.Shell(
      "mkdir lib; echo 100 > lib/work; git add .; git commit -qm work; echo 150 > lib/work");
  setenv("CODE_PATH", Cat("/usr/lib:", project_.Path("lib")).c_str(), 1);
  EXPECT_EQ(Outcome(project_.Gate("run --base main")), "fail: Work");
  unsetenv("CODE_PATH");
}

TEST_F(PairedRunTest, TheBaseMayNotLoadTheWorkingTreesScript) {
  project_.Write("bench.sh", Cat(". ", project_.Path("lib.sh"), "\n", PrintsTime("$work")));
  project_.Shell("echo work=100 > lib.sh; git add .; git commit -qm work; echo work=150 > lib.sh");
  EXPECT_HAS(Outcome(project_.Gate("run --base main")), "the base's side loads");
}

TEST_F(PairedRunTest, BothSidesMayNotInstallOneProgram) {
  const Scratch outside;
  const std::string tool = outside.Path("tool");
  project_.Write("noworse.yaml", Cat("sources: {s: {files: out.txt, setup: install bench.sh ", tool,
                                     ", run: ", tool, "}}\nrules: [{max_regression: 5%}]\n"));
  EXPECT_EQ(Outcome(RunWith(PrintsTime("100"))), "pass");
  EXPECT_HAS(Outcome(RunWith(PrintsTime("900"))), "both sides would run one program");
}

TEST_F(PairedRunTest, NewRulesDoNotExcuseABaseThatCannotBeMeasured) {
  project_.Shell(
      "git rm -q --cached noworse.yaml; echo app.sh > .gitignore; git add .gitignore; git commit "
      "-qm none; cp bench.sh app.sh");
  project_.Write("noworse.yaml",
                 "sources: {s: {files: out.txt, run: sh app.sh}}\nrules: [{max_regression: 5%}]\n");
  EXPECT_HAS(Outcome(project_.Gate("run --base main")), "could not be measured");
  project_.Shell("git add -f app.sh");
  const Report added = project_.Gate("run --base main");
  EXPECT_EQ(Outcome(added), "pass");
  EXPECT_EQ(added.rules.at(0).checked, 0U);
}

TEST_F(PairedRunTest, BisectBlamesNoCommitForWhatTheGoodOneFails) {
  project_.Write("noworse.yaml", ReplaceAll(kMeasuredRules, "max_regression: 5%", "max: 50ns"));
  project_.Shell(
      "git commit -qam bound; git commit -q --allow-empty -m a; git commit -q --allow-empty -m b");
  const Report report = project_.Gate("bisect HEAD~2");
  EXPECT_EQ(report.commit, "");
  EXPECT_HAS(Join(report.alerts, ""), "no later commit is to blame");
}

TEST_F(PairedRunTest, BothSidesMayNotWriteOneFile) {
  project_.Write("noworse.yaml",
                 Cat("sources: {s: {files: ", project_.Path("out.txt"), ", setup: 'true'}}\n",
                     "rules: [{id: r, max_regression: 0}]\n"));
  EXPECT_HAS(Outcome(RunWith("")), "both sides would use the one");
}

TEST_F(PairedRunTest, BisectFindsTheCommitAndSkipsOneThatDoesNotBuild) {
  const auto commit = [&](std::string_view time, std::string_view setup, std::string_view subject) {
    project_.Write("bench.sh", PrintsTime(time));
    project_.Write("setup.sh", setup);
    return project_.Shell(Cat("git commit -qam ", subject, "; git rev-parse HEAD")).substr(0, 40);
  };
  project_.Shell("git rm -q --cached noworse.yaml; git commit -qm good; git tag good");
  const std::string fine = commit("101", "", "fine");
  commit("101", "exit 1", "broken");
  commit("102", "", "repaired");
  const std::string slow = commit("150", "", "slow");
  commit("151", "", "later");
  const Report report = project_.Gate("bisect good");
  EXPECT_EQ(Outcome(report), "fail: Work");
  EXPECT_EQ(report.commit, slow);
  EXPECT_EQ(project_.Gate(Cat("bisect good ", fine)).verdict, Verdict::kPass);
  EXPECT_HAS(Outcome(project_.Gate("bisect HEAD good")), "no ancestor");

  project_.Shell(Cat("git reset -q --hard ", fine));
  commit("150", "exit 1", "hidden");
  commit("150", "", "visible");
  EXPECT_HAS(project_.Gate("bisect good").alerts.at(0), "unless it is one that was skipped");
}

TEST_F(PairedRunTest, AStaleFileIsNotTakenAndNotLost) {
  project_.Write("out.txt", "BenchmarkWork-2 1000 100 ns/op\n");
  EXPECT_HAS(Outcome(RunWith("true\n")), "did not write out.txt");
  EXPECT_EQ(Contents(project_.Path("out.txt")), "BenchmarkWork-2 1000 100 ns/op\n");
}

TEST_F(PairedRunTest, AFailingCommandIsAnErrorWithItsOutput) {
  EXPECT_HAS(Outcome(RunWith("echo no such dataset; exit 3\n")), "status 3:\nno such dataset");
}

TEST_F(PairedRunTest, ABaseThatDoesNotBuildIsAMissingBaseline) {
  project_.Shell("echo 'exit 1' > setup.sh; git commit -qam break; echo true > setup.sh");
  EXPECT_HAS(Outcome(RunWith(PrintsTime("100"))), "pass --allow-missing-baseline=bench");
  EXPECT_EQ(Outcome(RunWith(PrintsTime("100"), " --allow-missing-baseline")), "pass");
}

TEST_F(PairedRunTest, NoMessageNamesTheFolderOfTheBase) {
  const std::string namesakes = "printf 'name,size\\na,1\\na,2\\n' > out.txt\n";
  project_.Write("bench.sh", namesakes);
  project_.Shell("git commit -qam namesakes");
  const Report report = RunWith("printf 'name,size\\na,1\\n' > out.txt\n");
  ASSERT_EQ(report.warnings.size(), 1U);
  EXPECT_TRUE(report.warnings[0].starts_with("out.txt: 1 row repeats")) << report.warnings[0];

  project_.Shell("echo ': > out.txt' > bench.sh; git commit -qam empty");
  EXPECT_HAS(Outcome(RunWith(namesakes)), "could not be measured: out.txt:1: ");
}

TEST_F(PairedRunTest, AnInterruptEndsTheCommand) {
  EXPECT_HAS(Outcome(RunWith(Cat("kill -INT ", std::to_string(getpid()), "; sleep 600\n"))),
             "interrupted");
}

TEST_F(PairedRunTest, TheBaseHasItsOwnSubmodules) {
  const Project library;
  library.Write("bench.sh", PrintsTime("100"));
  library.Shell("git init -q; git add .; git commit -qm fast");
  project_.Write("bench.sh", "sh lib/bench.sh\n");
  project_.Shell(Cat("git -c protocol.file.allow=always submodule -q add ", library.root(),
                     " lib; git commit -qam library"));
  project_.Write("lib/bench.sh", PrintsTime("150"));
  EXPECT_EQ(Outcome(project_.Gate("run --base main")), "fail: Work");
}

TEST(RetryTest, MeasuresAgainOnlyWhileInconclusive) {
  const Project project(kMeasuredRules);
  const auto measured = [&](int first) {
    std::string lines;
    for (const int more : {0, 4, 8})
      lines += absl::StrFormat("BenchmarkWork-2 9 %d ns/op\n", first + more);
    return lines;
  };
  project.Write("setup.sh", "");
  project.Write("bench.sh", "cp calm.txt out.txt; echo >> runs\n");
  project.Write("calm.txt", measured(100));
  project.Write("out.txt", measured(100));
  project.Do("accept");
  project.Write("out.txt", measured(112));
  EXPECT_EQ(Outcome(project.Gate()), "inconclusive: Work");
  EXPECT_EQ(project.Run("check --strict").status, 1);
  EXPECT_EQ(Outcome(project.Gate("check --retry 5")), "pass");
  EXPECT_EQ(Contents(project.Path("runs")), "\n\n");

  project.Write("out.txt", measured(300));
  EXPECT_EQ(Outcome(project.Gate("check --retry 5")), "fail: Work");
  EXPECT_EQ(Contents(project.Path("runs")), "\n\n");
}

}  // namespace
}  // namespace noworse::testing
