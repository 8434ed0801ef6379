#include "base/text.h"
#include "support/cli.h"
#include "support/files.h"
#include "support/project.h"

namespace noworse::testing {
namespace {

constexpr std::string_view kOneFunction = "4\t4\t9\t3\t12\ta.c(3): parse\n";

// A project that has never heard of noworse.
class InitTest : public ::testing::Test {
 protected:
  CliResult Noworse(const std::vector<std::string>& arguments) const {
    return RunCli(arguments, project_.root());
  }
  std::string Read(std::string_view path) const { return Contents(project_.Path(path)); }

  void ExpectAdopted() const {
    for (const std::string command : {"init", "accept", "check"}) {
      const CliResult run = Noworse({command});
      ASSERT_EQ(run.status, 0) << command << ": " << run.out << run.err;
    }
  }
  void ExpectFailure(std::string_view name, std::string_view rule) const {
    const CliResult run = Noworse({"check"});
    EXPECT_EQ(run.status, 1) << run.out;
    EXPECT_TRUE((Contains(run.out, Cat("✗ ", name)) || Contains(run.out, Cat(": ", name))) &&
                Contains(run.out, Cat("✗ ", rule)))
        << run.out;
  }

  Scratch project_;
};

TEST_F(InitTest, ABenchmarkProgramBecomesASourceToMeasure) {
  for (const char* path : {"build/my bench", "build/libbenchmark.so.1", "build/tool"}) {
    const std::string_view symbol = Contains(path, "bench") ? "N9benchmark8internal" : "main";
    std::filesystem::permissions(project_.Write(path, Cat("\177ELF", symbol)),
                                 std::filesystem::perms::owner_all);
  }
  const CliResult run = Noworse({"init"});
  EXPECT_TRUE(Contains(run.out, "with 1 source") && Contains(run.out, "accept --measure"))
      << run.out;
  EXPECT_TRUE(Contains(Read("noworse.yaml"), "measure: '''build/my bench'''\n"));
}

std::string Recorded(std::string_view path) {
  return Contents(SourcePath(Cat("examples/regressed/", path)));
}

TEST_F(InitTest, GatesEachKindOfFileFromTheFirstDay) {
  struct Case {
    std::string before, after, name, rule;
  };
  const std::string size = "   text\t   data\t    bss\t    dec\t    hex\tfilename\n";
  const Case cases[] = {
      {Recorded("before/complexity.txt"), Recorded("after/complexity.txt"), "Normalize",
       "complexity-ratchet"},
      {Recorded("before/bench.json"), Recorded("after/bench.json"), "BM_CountDistinct",
       "benchmark-time"},
      {Recorded("before/profile.txt"), Recorded("after/profile.txt"), "Normalize", "self-share"},
      {"40\t40\t9\t3\t12\ta.c(3): tangle\n", "43\t43\t9\t3\t12\ta.c(3): tangle\n", "tangle",
       "complexity-ratchet"},
      {size + "  40000\t600\t8\t40608\t9ea0\tapp\n", size + "  50000\t600\t8\t50608\tc5b0\tapp\n",
       "app", "size-growth"},
      {"app  :\nsection   size   addr\n.text    40000   4096\nTotal    40000\n",
       "app  :\nsection   size   addr\n.text    50000   4096\nTotal    50000\n", "app",
       "size-growth"},
      {"sections,vmsize,filesize\n.text,40000,40000\n",
       "sections,vmsize,filesize\n.text,50000,50000\n", ".text", "size-growth"},
      {"name,queries\nlogin,10\nlist,4\n", "name,queries\nlogin,12\nlist,4\n", "login",
       "metrics-no-worse"}};
  for (const Case& each : cases) {
    SCOPED_TRACE(each.rule);
    project_ = Scratch();
    project_.Write(".gitignore", "build/\n");
    project_.Write("build/metrics.out", each.before);
    ExpectAdopted();
    project_.Write("build/metrics.out", each.after);
    ExpectFailure(each.name, each.rule);
  }
}

TEST_F(InitTest, GatesTheRealKernelFiles) {
  SKIP_WITHOUT_SHARED();
  for (const std::string& path : FindFiles(SharedPath("seeds"), "*.txt"))
    project_.Write(Cat("data/", FileNameOf(path)), Contents(path));
  ExpectAdopted();
  for (const std::string& path : FindFiles(project_.Path("data"), "*.txt")) {
    project_.Write(Cat("data/", FileNameOf(path)),
                   ReplaceAll(Contents(path), "io_connect : 2 : 20 :", "io_connect : 2 : 23 :"));
  }
  ExpectFailure("io_connect", "complexity-ratchet");
}

// Functions called `prefix`0, `prefix`1… as a headerless function table has them.
std::string FunctionTable(std::string_view prefix, int count, int effort = 20000) {
  std::string table;
  for (int i = 0; i < count; ++i) {
    table += absl::StrFormat("%s%d : 2 : 7 : %d.5 : 9 : 1 : 4 : 1 : 0 : 4 : 2 : 0.8 : 0\n", prefix,
                             i, effort + i);
  }
  return table;
}

TEST_F(InitTest, ANewTableInAFolderOfThemIsGated) {
  project_.Write("data/a.txt", FunctionTable("a", 3));
  project_.Write("data/b.txt", FunctionTable("b", 3));
  project_.Write("data/stacks.txt", "main;a0 10\nmain;b0 90\n");
  ExpectAdopted();
  project_.Write("data/c.txt", ReplaceAll(FunctionTable("c", 1), ": 7 :", ": 89 :"));
  ExpectFailure("c0", "complexity-ratchet");
}

std::string InstructionCounts(int each) {
  return absl::StrFormat("events: Ir\nfn=read\n1 %d\nfn=write\n1 %d\n", each, each);
}

TEST_F(InitTest, GatesTheWholeCostOfEachExactProfile) {
  project_.Write("callgrind.out", InstructionCounts(5000));
  project_.Write("profiles/large.out", InstructionCounts(9'000'000));
  project_.Write("profiles/small.out", InstructionCounts(1000));
  ExpectAdopted();
  project_.Write("callgrind.out", InstructionCounts(5050));
  EXPECT_EQ(Noworse({"check"}).status, 0);
  project_.Write("callgrind.out", InstructionCounts(5200));
  ExpectFailure("sum(*)", "profile-callgrind-cost");
  project_.Write("profiles/small.out", InstructionCounts(1040));
  ExpectFailure("sum(profiles/small.out)", "profiles-cost-2");
}

TEST_F(InitTest, GatesOneFileOfARecordingAndItsReports) {
  const auto layout = [](std::string_view name) {
    return Contents(SourcePath(Cat("tests/readers/profiles/data/layouts/", name, ".txt")));
  };
  project_.Write("build/stacks.txt", layout("script"));
  project_.Write("build/summary.txt", layout("report-graph-caller"));
  project_.Write("flat.txt", layout("report-counts"));
  project_.Write("other.folded", "main;copy 10\nmain;render 90\n");
  project_.Write("bench.json", R"({"results": [{"command": "ls", "mean": 0.25012}]})");
  project_.Write("bench.csv", "command,mean,stddev,user,system\nls,0.25012,0.01,0.1,0.1\n");
  project_.Write("slow.csv", "command,mean,stddev,user,system\nls,0.5,0.01,0.1,0.1\n");
  const CliResult run = Noworse({"init"});
  EXPECT_TRUE(Contains(
      run.out, "Left out build/summary.txt, which holds the same measurement as build/stacks.txt"))
      << run.out;
  const std::string rules = Read("noworse.yaml");
  for (const std::string_view kept : {"stacks.txt", "other.folded", "bench.json", "slow.csv"})
    EXPECT_TRUE(Contains(rules, kept)) << kept;
  for (const std::string_view dropped : {"summary.txt", "flat.txt", "bench.csv"})
    EXPECT_FALSE(Contains(rules, dropped)) << dropped;
}

TEST_F(InitTest, OnlyWarnsOfTheSharesOfAHarness) {
  const auto stacks = [](std::string_view caller, int pack) {
    return absl::StrFormat("main;%s;pack %d\nmain;%s;scan 5000\n", caller, pack, caller);
  };
  for (const std::string_view harness :
       {"benchmark::internal::BenchmarkRunner::DoNIterations", "BM_Pack", "testing.(*B).runN",
        "example.com/zip.BenchmarkPack", "criterion::bencher::Bencher<M>::iter",
        "org/openjdk/jmh/runner/BenchmarkHandler$BenchmarkTask.call",
        "Catch::Benchmark::Chronometer::measure", "runner (pytest_benchmark/fixture.py:97)"}) {
    SCOPED_TRACE(harness);
    project_ = Scratch();
    project_.Write("bench.folded", stacks(harness, 5000));
    project_.Write("fixed.folded", stacks("run_benchmark", 5000));
    ExpectAdopted();
    project_.Write("bench.folded", stacks(harness, 15000));
    const CliResult run = Noworse({"check"});
    EXPECT_EQ(run.status, 0);
    EXPECT_TRUE(Contains(run.out, "warning")) << run.out;
    project_.Write("fixed.folded", stacks("run_benchmark", 15000));
    ExpectFailure("profile-fixed: pack", "self-share");
  }
}

TEST_F(InitTest, NoticesATableThatLostMostOfItsRows) {
  project_.Write("metrics/large.txt", FunctionTable("draw", 200));
  project_.Write("metrics/small.txt", FunctionTable("read", 30));
  ExpectAdopted();
  project_.Write("metrics/small.txt", FunctionTable("read", 18));
  EXPECT_EQ(Noworse({"check"}).status, 0);
  project_.Write("metrics/small.txt", FunctionTable("read", 3));
  ExpectFailure("count(metrics/small.txt)", "code-rows-2");

  const std::string all = FunctionTable("read", 30);
  project_.Write("metrics/split.txt", all.substr(all.find("read3 ")));
  EXPECT_EQ(Noworse({"check"}).status, 0) << "the functions only moved";
}

TEST_F(InitTest, LetsASourceFileLoseItsFunctionsButNotTheWholeTable) {
  const auto functions = [](std::string_view file, int count) {
    std::string rows;
    for (int i = 0; i < count; ++i)
      rows += absl::StrFormat("4\t4\t9\t3\t12\t%s.c(3): %s%d\n", file, file, i);
    return rows;
  };
  project_.Write("complexity.txt", functions("a", 40) + functions("b", 20));
  ExpectAdopted();
  project_.Write("complexity.txt", functions("a", 40) + functions("b", 1));
  EXPECT_EQ(Noworse({"check"}).status, 0);
  project_.Write("complexity.txt", functions("a", 4));
  EXPECT_EQ(Noworse({"check"}).status, 2);
}

TEST_F(InitTest, LetsATangledFunctionGainTwoBranches) {
  project_.Write("complexity.txt", "40\t40\t9\t3\t12\ta.c(3): tangle\n");
  ExpectAdopted();
  project_.Write("complexity.txt", "42\t42\t9\t3\t12\ta.c(3): tangle\n");
  EXPECT_EQ(Noworse({"check"}).status, 0);
}

TEST_F(InitTest, GatesHalsteadEffort) {
  project_.Write("metrics.txt", FunctionTable("read", 3));
  ExpectAdopted();
  project_.Write("metrics.txt", FunctionTable("read", 3, 23000));
  EXPECT_EQ(Noworse({"check"}).status, 0);
  project_.Write("metrics.txt", FunctionTable("read", 3, 30000));
  ExpectFailure("read0", "code-effort");
}

TEST_F(InitTest, WritesACommentedRulesFile) {
  for (const std::string name : {"bench.json", "complexity.txt", "profile.txt"})
    project_.Write("build/" + name, Recorded("before/" + name));
  project_.Write("latency.csv", "name,p50 (ms)\nlogin,3.5\nlist,4\n");
  ExpectAdopted();
  ExpectGolden("init.yaml", Read("noworse.yaml"));
}

TEST_F(InitTest, TakesFilesThatRepeatANameAsGroupsAndLaterOnesByAGlob) {
  project_.Write("it's results/a.txt", kOneFunction);
  project_.Write("it's results/b.txt", kOneFunction);
  ExpectAdopted();
  project_.Write("it's results/c.txt", "30\t30\t9\t3\t12\tc.c(3): sprawl\n");
  ExpectFailure("sprawl", "complexity-ratchet");
}

TEST_F(InitTest, WritesNoGlobThatABuildsOwnFilesWouldMatch) {
  for (const std::string_view path : {"build/old.txt", "build/new.txt", "out/cpu.txt",
                                      "out/core.txt", "lib/a_mccabe.txt", "lib/b_mccabe.txt"})
    project_.Write(path, kOneFunction);
  ExpectAdopted();
  for (const std::string_view path : {"build/CMakeCache.txt", "out/cache.txt", "lib/link.txt"})
    project_.Write(path, "CMAKE_X:BOOL=ON\n");
  EXPECT_EQ(Noworse({"check"}).status, 0);
  EXPECT_TRUE(Contains(Read("noworse.yaml"), "lib/*_mccabe.txt"));
}

TEST_F(InitTest, ExcludesWhatHasNoMeasurementAndGatesTheRest) {
  const auto command = [](std::string_view name, int status) {
    return absl::StrFormat(
        R"({"command": "%s", "mean": 1, "stddev": 0, "median": 1, "user": 1, "system": 0, "min": 1,)"
        R"( "max": 1, "times": [1, 1], "exit_codes": [%d, %d]})",
        name, status, status);
  };
  project_.Write("a/timing.json",
                 Cat(R"({"results": [)", command("grep 'a: b' #", 1), ",", command("ls", 0), "]}"));
  project_.Write("b/timing.json", Cat(R"({"results": [)", command("false", 1), "]}"));
  project_.Write("metrics.csv", "name,queries\nlogin,10\nlist,nan\nfind,3\n");
  ExpectAdopted();
  EXPECT_FALSE(Contains(Read("noworse.yaml"), "b/timing.json"));
  project_.Write("metrics.csv", "name,queries\nlogin,20\nlist,nan\nfind,3\n");
  ExpectFailure("login", "metrics-no-worse");
}

TEST_F(InitTest, LeavesOutWhatIsNotTheProjectsOwnMeasurement) {
  for (const std::string_view path :
       {"node_modules/x/c.txt", "tests/testdata/c.txt", "NOTES.md", ".cache/c.txt", "other/c.txt"})
    project_.Write(path, kOneFunction);
  project_.Write("other/noworse.yaml", "");
  project_.Write("people.csv", "name,age\nAda,36\nAlan,41\n");
  project_.Write("main.go", "package main\n");
  const CliResult run = Noworse({"init", "--github"});
  EXPECT_EQ(run.status, 2);
  EXPECT_TRUE(Contains(run.out, "people.csv") && Contains(run.out, "go test -run")) << run.out;
  EXPECT_FALSE(PathExists(project_.Path("noworse.yaml")) || PathExists(project_.Path(".github")));
}

TEST_F(InitTest, SaysWhichFileItCouldNotRead) {
  project_.Write("complexity.txt", kOneFunction);
  project_.Write("bench.json", Recorded("before/bench.json").substr(0, 2000));
  const CliResult run = Noworse({"init"});
  EXPECT_EQ(run.status, 0);
  EXPECT_TRUE(run.err.starts_with("noworse: left out bench.json:")) << run.err;
}

TEST_F(InitTest, OverwritesNothing) {
  const std::string rules = "sources: {code: complexity.txt}\nrules: [{max: 9}]\n";
  project_.Write("complexity.txt", kOneFunction);
  project_.Write("noworse.yaml", rules);
  project_.Write(".github/workflows/noworse.yml", "mine");
  EXPECT_EQ(Noworse({"init"}).status, 2);
  EXPECT_EQ(Noworse({"init", "--github"}).status, 0);
  EXPECT_EQ(Read("noworse.yaml"), rules);
  EXPECT_EQ(Read(".github/workflows/noworse.yml"), "mine");
}

TEST_F(InitTest, WritesAWorkflowForRulesKeptInAFolderOfTheirOwn) {
  project_.Write(".git/HEAD", "");
  project_.Write("build/complexity.txt", kOneFunction);
  EXPECT_EQ(Noworse({"init", "--github", "--config=ci/gate.yaml"}).status, 0);
  ExpectGolden("init-workflow.yml", Read(".github/workflows/noworse.yml"));
  EXPECT_EQ(Noworse({"accept", "--config=ci/gate.yaml"}).status, 0);
  EXPECT_EQ(Noworse({"check", "--config=ci/gate.yaml"}).status, 0);
}

TEST(InitOfAWholeChangeTest, GatesCoverageLintAndBundlesAndSaysWhatItCouldNot) {
  const Project project;
  project.Write("web/package.json", "{}");
  project.Write("web/dist/app.js", "a");
  project.Write("web/a.js", "a");
  project.Write("web/coverage/lcov.info", "SF:a.js\nDA:1,1\nend_of_record\n");
  project.Write("web/eslint.json", R"([{"filePath": "a.js", "messages": []}])");
  project.Write("coverage.txt", "Name  Stmts  Miss  Cover\na.py  14  3  79%\n");
  project.Write("bench.json", R"({"cases": [{"title": "a", "qps": 5}]})");
  project.Write("metrics.csv", "name,widgets\na,1\n");
  const CliResult init = project.Run("init");
  EXPECT_HAS(init.err, "coverage.py's table");
  EXPECT_HAS(init.err, "rows: cases.*");
  EXPECT_HAS(init.out, "It is assumed that lower is better for widgets");
  project.Do("accept");
  EXPECT_EQ(Outcome(project.Gate()), "pass");
  project.Write("web/dist/app.js", std::string(2000, 'a'));
  project.Write("web/coverage/lcov.info", "SF:a.js\nDA:1,0\nend_of_record\n");
  project.Write("web/eslint.json", R"([{"filePath": "a.js", "messages": [{"ruleId": "eqeqeq"}]}])");
  EXPECT_EQ(Outcome(project.Gate()), "fail: eqeqeq sum(*) total(*) web/a.js web/dist/app.js");
}

}  // namespace
}  // namespace noworse::testing
