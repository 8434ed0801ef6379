// Command lines, the choice of sharing a core, and the comparison of two simulations.

#include "base/text.h"
#include "config/vocabulary.h"
#include "experiment/sharing.h"
#include "harness/harness.h"
#include "instrument/clock.h"
#include "instrument/same_work.h"
#include "io/files.h"
#include "model/run_builder.h"
#include "support/files.h"

#include <filesystem>

namespace noworse::testing {
namespace {

using ::testing::ElementsAre;

TEST(ProgramTest, UsesAShellOnlyWhereTheLineNeedsOne) {
  const Job plain = Program("A=1 cat  'a b'c \"d|e\" ''", "").With({"-n"});
  EXPECT_THAT(plain.arguments, ElementsAre("cat", "a bc", "d|e", "", "-n"));
  EXPECT_EQ(plain.environment.back(), "A=1");
  for (const char* line : {"cat a | wc", "cat *.txt", "cat \"$A\"", "cat 'a", "exit 1"})
    EXPECT_THAT(Program(line, "").With({}).arguments, ElementsAre("sh", "-c", line, "sh"));
}

TEST(ProgramTest, TellsAHarnessOnlyFromAnExecutablesSymbols) {
  const Scratch scratch;
  const auto kind = [&](std::string_view start, std::string_view symbol) {
    // The symbol lies across the end of the first block that is read.
    const std::string path =
        scratch.Write("program", Cat(start, std::string((1 << 20) - 9, ' '), symbol));
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return HarnessTypeOf(Program(path, "")).name;
  };
  EXPECT_EQ(kind("\177ELF", "_ZTVN9benchmark8internal17FunctionBenchmarkE"), "gbench");
  EXPECT_EQ(kind("\177ELF", "testing.(*M).Run"), "go");
  EXPECT_EQ(kind("\177ELF", "--benchmark_filter -test.bench"), "command");
  EXPECT_EQ(kind("#!/bin/sh", "testing.(*M).Run"), "command");
}

TEST(TablesTest, HoldTheWordsOfTheRulesFile) {
  std::vector<std::string_view> names;
  for (const HarnessType& type : HarnessTypes()) names.push_back(type.name);
  EXPECT_THAT(names, ::testing::ElementsAreArray(vocabulary::kHarnesses));
  names.clear();
  for (const Instrument* instrument : Instruments()) names.push_back(instrument->name());
  EXPECT_THAT(names, ::testing::ElementsAreArray(vocabulary::kInstruments));
}

TEST(SharingTest, OnlyAWaitThatIsSmallAndNotNewLetsTheSidesShareACore) {
  const auto sharing = [](const std::vector<Conduct>& baseline,
                          const std::vector<Conduct>& current) {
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
  using Figures = std::map<std::string, double>;
  const auto simulation = [](Figures figures, std::map<uint64_t, double> executed) {
    figures.insert(
        {{"instructions", 3000}, {"D1mr", 100}, {"peak_memory", 5e7}, {"iterations", 1}});
    RunBuilder builder("b");
    const RowId row = builder.Row({"b"});
    for (const auto& [name, value] : figures) builder.Add(row, builder.AddColumn({name}), value);
    builder.AddBreakdown({.row = row, .executed = {{"lib", std::move(executed)}}});
    return *std::move(builder).Finish();
  };
  const auto is_same = [&](const Figures& figures,
                           std::map<uint64_t, double> executed = {{16, 3000}}) {
    return IsSameWork(simulation({}, {{16, 3000}}), simulation(figures, std::move(executed)), 1000,
                      Deadline::max())
        .value();
  };
  EXPECT_TRUE(is_same({{"D1mr", 101}}));
  EXPECT_FALSE(is_same({{"D1mr", 110}}));
  EXPECT_FALSE(is_same({{"peak_memory", 1e8}}));
  EXPECT_FALSE(is_same({{"sysCount", 20}, {"sysCpuTime", 500}}));
  EXPECT_FALSE(is_same({}, {{16, 2990}, {32, 10}}));
}

}  // namespace
}  // namespace noworse::testing
