// Command lines, the choice of sharing a core, and the comparison of two simulations.

#include "harness/same_work.h"
#include "io/files.h"
#include "measure/sharing.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

using ::testing::ElementsAre;

TEST(ProgramTest, UsesAShellOnlyWhereTheLineNeedsOne) {
  const Job plain = Program("A=1 cat  'a b'c \"d|e\" ''", "").With({"-n"}, Deadline::max());
  EXPECT_THAT(plain.arguments, ElementsAre("cat", "a bc", "d|e", "", "-n"));
  EXPECT_THAT(plain.environment, ElementsAre("A=1"));
  for (const char* line : {"cat a | wc", "cat *.txt", "cat \"$A\"", "cat 'a", "exit 1"})
    EXPECT_THAT(Program(line, "").With({}, Deadline::max()).arguments,
                ElementsAre("sh", "-c", line, "sh"));
}

TEST(ProgramTest, TellsAHarnessOnlyFromAnExecutablesSymbols) {
  const Scratch scratch;
  const auto kind = [&](std::string_view start, std::string_view symbol) {
    // The symbol lies across the end of the first block that is read.
    return RecognizeHarness(
        scratch.Write("program", Cat(start, std::string((1 << 20) - 9, ' '), symbol)));
  };
  EXPECT_EQ(kind("\177ELF", "_ZTVN9benchmark8internal17FunctionBenchmarkE"),
            HarnessKind::kGoogleBenchmark);
  EXPECT_EQ(kind("\177ELF", "testing.(*M).Run"), HarnessKind::kGo);
  EXPECT_EQ(kind("\177ELF", "--benchmark_filter -test.bench"), HarnessKind::kCommand);
  EXPECT_EQ(kind("#!/bin/sh", "testing.(*M).Run"), HarnessKind::kCommand);
}

TEST(SharingTest, OnlyAWaitThatIsSmallAndNotNewLetsTheSidesShareACore) {
  const auto sharing = [](const std::vector<Sample>& baseline, const std::vector<Sample>& current) {
    return SharingFor(baseline, current);
  };
  EXPECT_EQ(sharing({{.idle = 0.04}}, {{.idle = 0.04}}), Sharing::kTogether);
  EXPECT_EQ(sharing({{}}, {{.idle = 0.03}}), Sharing::kWaits);
  EXPECT_EQ(sharing({{}}, {{.idle = 0.3}, {}}), Sharing::kTogether);
  EXPECT_EQ(sharing({{.idle = 0.5}}, {{.idle = 0.5}}), Sharing::kWaits);
  EXPECT_EQ(sharing({{.waits = 1}}, {{.waits = 30}}), Sharing::kWaits);
  EXPECT_EQ(sharing({{.waits = 1}}, {{.waits = 30}, {.waits = 3}}), Sharing::kTogether);
  EXPECT_EQ(sharing({{.parallel = 0.9}}, {{}}), Sharing::kParallel);
}

TEST(SharingTest, WaitingForACoreIsNoWaitButHidesParallelism) {
  Usage busy = {.wall = 2e9,
                .cpu = 1e9,
                .main_cpu = 1e9,
                .queued = 1e9,
                .voluntary_switches = 3,
                .involuntary_switches = 300};
  EXPECT_EQ(IdlePart(busy, busy.wall), 0);
  EXPECT_EQ(ParallelPart(busy, busy.wall), 0);
  busy.queued = 0;
  EXPECT_NEAR(IdlePart(busy, busy.wall), 0.5, 0.001);
  busy.main_cpu = 0.5e9;
  EXPECT_EQ(ParallelPart(busy, busy.wall), 0.25);
}

TEST(SameWorkTest, MoreMissesMemorySystemCallsOrInstructionsAreOtherWork) {
  if (FindProgram("objdump").empty()) GTEST_SKIP() << "objdump is not installed";
  const Count baseline = {.instructions = 3000,
                          .events = {{"D1mr", 100}},
                          .executed = {{"lib", {{16, 3000}}}},
                          .peak_bytes = 5e7};
  const auto is_same = [&](const auto& change) {
    Count current = baseline;
    change(current);
    return IsSameWork(baseline, current, 1000, Deadline::max()).value();
  };
  EXPECT_TRUE(is_same([](Count& count) { count.events["D1mr"] = 101; }));
  EXPECT_FALSE(is_same([](Count& count) { count.events["D1mr"] = 110; }));
  EXPECT_FALSE(is_same([](Count& count) { count.peak_bytes *= 2; }));
  EXPECT_FALSE(
      is_same([](Count& count) { count.events.insert({{"sysCount", 20}, {"sysCpuTime", 500}}); }));
  EXPECT_FALSE(is_same([](Count& count) { count.executed["lib"] = {{16, 2990}, {32, 10}}; }));
}

}  // namespace
}  // namespace noworse::testing
