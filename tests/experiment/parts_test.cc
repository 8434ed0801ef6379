// Command lines, the choice of sharing a core, and the comparison of two simulations.

#include "base/text.h"
#include "config/vocabulary.h"
#include "experiment/paired_benchmark.h"
#include "experiment/sharing.h"
#include "harness/harness.h"
#include "instrument/conduct.h"
#include "instrument/ledger.h"
#include "instrument/marked_loop.h"
#include "instrument/observation_builder.h"
#include "instrument/preload.h"
#include "instrument/same_work.h"
#include "instrument/timed_work.h"
#include "io/files.h"
#include "model/run_builder.h"
#include "sources/observed.h"
#include "support/files.h"

#include <filesystem>
#include <set>

namespace noworse::testing {
namespace {

using ::testing::ElementsAre;

TEST(ConductTest, OneLongWaitCountsThoughTheExitIsNotBookedYet) {
  EXPECT_NEAR(IdlePart({.wall = 20e6, .cpu = 1e6, .voluntary_switches = 1}, 20e6), 0.9, 0.05);
  EXPECT_EQ(IdlePart({.wall = 23e6, .cpu = 20e6, .voluntary_switches = 1}, 23e6), 0);
}

TEST(ProgramTest, UsesAShellOnlyWhereTheLineNeedsOne) {
  const Job plain = Program("A=1 cat  'a b'c \"d|e\" ''", "").With({"-n"});
  EXPECT_THAT(plain.arguments, ElementsAre("cat", "a bc", "d|e", "", "-n"));
  EXPECT_EQ(plain.environment.back(), "A=1");
  for (const char* line : {"cat a | wc", "cat *.txt", "cat \"$A\"", "cat 'a", "exit 1"})
    EXPECT_THAT(Program(line, "").With({}).arguments, ElementsAre("sh", "-c", line, "sh"));
}

TEST(ProgramTest, GivesItsArgumentsToTheProgramOfALongerLine) {
  const auto script = [](const char* line) { return Program(line, "/").With({"-x"}).arguments[2]; };
  EXPECT_EQ(script("cd bin && A=1 ./cat --filter=Sp.* 2>&1"),
            R"(cd bin && A=1 exec ./cat --filter=Sp.* "$@" 2>&1)");
  EXPECT_EQ(script("cat \"a | $B\" | tee log; echo done"),
            R"(cat "a | $B" "$@" | tee log; echo done)");
  EXPECT_EQ(Program("cd bin && ./cat -f=* > out", "/").executable(), "/bin/cat");
  EXPECT_THAT(Program("nice -n 5 env A=1 cat -n", "/").words(), ElementsAre("cat", "-n"));
  EXPECT_TRUE(Program("cat | wc", "/").is_behind_shell());
  EXPECT_FALSE(Program("cd bin && ./cat", "/").is_behind_shell());
}

TEST(ProgramTest, OtherWordsRunWhereItsOwnWouldAndBehindItsWrappers) {
  const auto output_of = [](const Job& job) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Ended ended, RunToSuccess(job));
    return ended.out;
  };
  const Program program(R"((echo first; cd usr && A=1 env B=2 ls $C "$C" >/dev/null))", "/",
                        {"C=x y"});
  const std::vector<std::string> words = {"sh", "-c", "echo $A $B $PWD"};
  EXPECT_EQ(*output_of(program.Instead(words)), "first\n1 2 /usr\n");
  EXPECT_EQ(*output_of(program.Replaced(words).With({})), "first\n1 2 /usr\n");
  EXPECT_THAT(*program.ExpandWords(output_of), ElementsAre("ls", "x", "y", "x y"));
}

TEST(LedgerTest, FindsTheLoopByTheTimeThatTheHarnessReports) {
  ledger::Ledger ledger = {.header = {.readings = 8}};
  for (const int64_t time : {0, 7, 100, 130, 500, 512, 900, 903})
    ledger.readings.push_back({.nanoseconds = time, .allocated = {static_cast<uint64_t>(time), 0}});
  const auto allocated = [&](double time) {
    return ledger.AllocatedIn(ledger.FindLoop(time, 0.5)).count;
  };
  EXPECT_EQ(allocated(12), 12U);
  EXPECT_EQ(ledger.FindLoop(42, 0.5).size(), 2U);   // It paused once.
  EXPECT_EQ(ledger.FindLoop(412, 0.5).size(), 3U);  // It read the clock itself.
  EXPECT_TRUE(ledger.FindLoop(41, 0.5).empty());
}

TEST(LedgerTest, FindsLoopsThatPauseThoughTheirCodeReadsTheClockToo) {
  ledger::Ledger ledger = {.header = {.readings = 12}};
  // The harness starts as `(` and stops as `)`. The benchmark and its set-up read as `x`.
  for (uint64_t time = 1; const char caller : std::string_view("(x)x(x)xx()x")) {
    ledger.readings.push_back({.nanoseconds = static_cast<int64_t>(time),
                               .allocated = {time, 0},
                               .caller = static_cast<uint64_t>(caller)});
    time *= 2;
  }
  EXPECT_EQ(ledger.AllocatedIn(ledger.FindLoops(std::array{51.0, 563.0})).count, 563U);
  EXPECT_TRUE(ledger.FindLoops(std::array{512.0, 1024.0}).empty());  // No stretch counts twice.
}

TEST(LedgerTest, TheTalliesGiveWhatTheRingHasLost) {
  // Each has its caller, its number of readings, their sum and the latest. The first two warm up.
  const ledger::Ledger ledger = {.tallies = {{1, 3, {100, 1, 10}, 4},
                                             {2, 3, {130, 2, 20}, 5},
                                             {3, 9, {1000, 5, 50}, 40},
                                             {4, 9, {1200, 8, 74}, 41},
                                             {5, 2, {300, 3, 30}, 8},
                                             {6, 2, {307, 4, 38}, 9}}};
  EXPECT_EQ(ledger::WorkOfAllLoops(ledger, 200).value_or(ledger::TimedWork()).allocated.bytes, 24U);
  EXPECT_EQ(ledger::WorkOfAllLoops(ledger, 207).value_or(ledger::TimedWork()).allocated.bytes, 32U);
  EXPECT_FALSE(ledger::WorkOfAllLoops(ledger, 206));
}

TEST(LedgerTest, TheMedianOfRepetitionsGivesTheirIterations) {
  ledger::Ledger ledger = {.header = {.switches = 10, .clock = 9000}};
  // A loop starts as `(` and has the exits `)` and `]`. The first is short, and the third pauses.
  const std::vector<std::pair<char, int64_t>> timed = {
      {'(', 0},    {')', 53},   {'(', 53},   {']', 1060}, {'(', 1060},
      {'>', 1500}, {'<', 1500}, {')', 2073}, {'(', 2073}, {')', 3104}};
  for (const auto& [caller, time] : timed) {
    ledger.readings.push_back({.nanoseconds = time,
                               .allocated = {static_cast<uint64_t>(time), 0},
                               .caller = static_cast<uint64_t>(caller),
                               .stops_timer = ledger.header.readings++ % 2 == 1});
  }
  const auto loop_of = [&](double median) {
    ObservationBuilder figures("b");
    figures.Add(kCpuTime, median);
    return ledger::FindMarkedLoop(ledger, *std::move(figures).Finish()->run, {.repetitions = 3})
        .value_or(ledger::CountedLoop());
  };
  EXPECT_EQ(loop_of(1013.0 / 700).iterations, 2100);
  EXPECT_EQ(loop_of(1013.0 / 700).work.allocated.count, 3051U);
  EXPECT_EQ(loop_of(1019.0 / 700).iterations, 0);
}

TEST(LedgerTest, TheLastReaderAloneIsTakenForTheHarnessFirst) {
  const ledger::Ledger ledger = {.readings = {{.reader = 7}, {.reader = 8}, {.reader = 7}}};
  EXPECT_EQ(ledger::ChoicesOf(ledger::ReadersIn(ledger)),
            (std::vector<ledger::Readers>{{7}, {8}, {7, 8}}));
}

TEST(StretchTest, OneOfThreeLongCountsMeetsAGrowingVectorNearItsFullest) {
  for (int iterations = 1000; iterations < 2100; iterations += 7) {
    double least = HUGE_VAL;
    for (size_t nth = 0; nth < 3; ++nth) {
      const double length = iterations * StretchOf(nth);
      least = std::min(least, std::exp2(std::ceil(std::log2(length))) / length);
    }
    EXPECT_LT(least, 1.27) << iterations;
  }
}

TEST(ObservedTest, ALongCountWithoutAFigureConfirmsNothing) {
  RunBuilder builder("");
  builder.Add(builder.Row({"b"}), builder.AddColumn({std::string(kAllocsPerOp)}), 3);
  const Observation counted = {std::make_shared<const noworse::Run>(*std::move(builder).Finish())};
  const Observation lost = {.why_none = "has no loop"};
  const Count count = {&MemoryCounter()};
  Observed benchmark;
  EXPECT_FALSE(benchmark.ShowsRareCost(MemoryCounter(), lost));
  benchmark.Take(count, counted);
  EXPECT_FALSE(benchmark.ShowsRareCost(MemoryCounter(), counted));
  EXPECT_TRUE(benchmark.ShowsRareCost(MemoryCounter(), lost));
  benchmark.Forget(MemoryCounter());
  benchmark.Take(count, lost);
  EXPECT_TRUE(benchmark.gaps[kAllocsPerOp].is_required);
  EXPECT_FALSE(benchmark.gaps[kBytesPerOp].is_required);
}

TEST(LedgerTest, FindsEachLoopAfterItsBurstThoughTheirTimesAreAlike) {
  ledger::Ledger ledger = {.header = {.readings = 10}};
  // Each has its time, its depth, the length of the burst before it, and last its caller. The
  // second benchmark reads the clock itself, at the harness's depth.
  ledger.readings = {{0, 2, 100, {}, 1},  {10, 2, 0, {}, 2},   {1010, 2, 0, {}, 3},
                     {1500, 2, 0, {}, 4}, {2500, 2, 0, {}, 5}, {3000, 2, 100, {}, 1},
                     {3001, 2, 0, {}, 2}, {3005, 2, 0, {}, 6}, {3990, 2, 0, {}, 7},
                     {4001, 2, 0, {}, 3}};
  const auto ends_of_loop = [&](double later) {
    RunBuilder builder("b");
    const RowId row = builder.Row({"b"});
    builder.Add(row, builder.AddColumn({std::string(kLoopTime)}), 1000);
    builder.Add(row, builder.AddColumn({std::string(kLoopSamples)}), 1);
    builder.Add(row, builder.AddColumn({std::string(kLaterLoops)}), later);
    const auto loop = ledger.FindLoop(*std::move(builder).Finish(), {.burst = 100});
    return loop.size() == 1 ? static_cast<int>(10 * loop[0].from + loop[0].to) : -1;
  };
  EXPECT_EQ(ends_of_loop(1), 12);  // The stretch from 3 to 4 is as long, but prepares the next.
  EXPECT_EQ(ends_of_loop(0), 69);
  EXPECT_EQ(ends_of_loop(2), -1);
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
  EXPECT_EQ(sharing({{.waits = 1}}, {{.waits = 5, .asleep = 0.1}}), Sharing::kWaits);
  EXPECT_EQ(sharing({{.waits = 2}}, {{.waits = 2, .asleep = 0.1}}), Sharing::kTogether);
  EXPECT_EQ(sharing({{.parallel = 0.9}}, {{}}), Sharing::kParallel);
  EXPECT_EQ(sharing({{.untimed = 0.01}}, {{.untimed = 0.08}}), Sharing::kPauses);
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
    figures.insert({{"instructions", 3000},
                    {"D1mr", 100},
                    {"iterations", 1},
                    {"string calls", 10},
                    {"string instructions", 200}});
    RunBuilder builder("b");
    const RowId row = builder.Row({"b"});
    for (const auto& [name, value] : figures) builder.Add(row, builder.AddColumn({name}), value);
    builder.AddBreakdown({.row = row, .executed = {{"lib", std::move(executed)}}});
    return *std::move(builder).Finish();
  };
  const auto compare = [&](const Figures& figures,
                           std::map<uint64_t, double> executed = {{16, 3000}}, double peak = 5e7) {
    return CompareWork({simulation({}, {{16, 3000}}), 1000, 5e7},
                       {simulation(figures, std::move(executed)), 1100, peak}, Deadline::max())
        .value();
  };
  EXPECT_TRUE(compare({{"D1mr", 101}}, {{16, 3000}}, 5.1e7).is_same);
  EXPECT_EQ(compare({{"D1mr", 111}}).text,
            "the same instructions, and 10 more misses of the first cache");
  EXPECT_FALSE(compare({{"D1mr", 111}}).is_same);
  EXPECT_FALSE(compare({}, {{16, 3000}}, 1e8).is_same);
  EXPECT_FALSE(compare({{"sysCount", 20}, {"sysCpuTime", 500}}).is_same);
  EXPECT_FALSE(compare({}, {{16, 2990}, {32, 10}}).is_same);
  EXPECT_TRUE(compare({{"string instructions", 300}}).is_same);
  EXPECT_FALSE(compare({{"string instructions", 400}}).is_same);
}

// The baseline always takes 100.
class PairedBenchmarkTest : public ::testing::Test {
 protected:
  static Pair PairOf(double time) {
    const auto side = [](double own) {
      ObservationBuilder figures("b");
      figures.Add(kTime, own);
      figures.Add(kCpuTime, own);
      return std::move(figures).Finish();
    };
    return {side(100), side(time)};
  }

  // Returns whether only long pairs count after these, where each brief pair takes `brief`.
  bool KeepsOwnLength(double limit, double brief, std::initializer_list<double> long_times) {
    PairedBenchmark benchmark({&before_, &now_}, true);
    benchmark.Allow(limit);
    benchmark.TakeProbe(PairOf(brief));
    for (const double time : long_times) {
      while (benchmark.pairs_before_check() > 0) benchmark.TakeBrief(PairOf(brief), true);
      benchmark.TakeLong(PairOf(time), true);
    }
    EXPECT_FALSE(benchmark.needs_check());
    return benchmark.keeps_own_length();
  }

  Observed before_;
  Observed now_;
};

TEST_F(PairedBenchmarkTest, LongPairsPastTheLimitOverruleBriefOnesWithinIt) {
  EXPECT_TRUE(KeepsOwnLength(1.02, 100, {102.5, 102.5}));
  EXPECT_EQ(now_.samples.size(), 2U);
  EXPECT_FALSE(KeepsOwnLength(1.06, 100, {102.5}));
  EXPECT_FALSE(KeepsOwnLength(1.02, 102.2, {102.5}));
}

TEST_F(PairedBenchmarkTest, OneLongPairJustWithinTheLimitDoesNotClearIt) {
  EXPECT_TRUE(KeepsOwnLength(1.03, 100, {102.9, 104}));
  EXPECT_FALSE(KeepsOwnLength(1.03, 100, {102.9, 100}));
}

TEST_F(PairedBenchmarkTest, ACostThatOnlySomeLongPairsMeetIsNotDismissed) {
  EXPECT_TRUE(KeepsOwnLength(1.05, 100, {116, 100, 100, 116}));
}

TEST_F(PairedBenchmarkTest, BriefPairsCountAgainOnceTheLongOnesAgree) {
  EXPECT_FALSE(KeepsOwnLength(1.02, 100, {105, 101, 98}));
  EXPECT_EQ(now_.samples.size(), 8U + 3);
}

TEST_F(PairedBenchmarkTest, ADoubtAtTheEndOfTheBudgetKeepsOnlyASlowdownThatBothLengthsShow) {
  const auto pairs_that_count = [&](double brief, double check) {
    PairedBenchmark benchmark({&before_, &now_}, true);
    benchmark.Allow(1.02);
    benchmark.TakeProbe(PairOf(brief));
    for (int i = 0; i < 3; ++i) benchmark.TakeBrief(PairOf(brief), true);
    EXPECT_FALSE(benchmark.CloseCheck()) << "one that had no check stays unfinished";
    benchmark.TakeLong(PairOf(check), true);
    EXPECT_TRUE(benchmark.CloseCheck());
    EXPECT_FALSE(benchmark.needs_check());
    return benchmark.pairs();
  };
  EXPECT_EQ(pairs_that_count(100, 110), 1U);
  EXPECT_EQ(pairs_that_count(110, 100), 1U);
  EXPECT_EQ(pairs_that_count(104, 110), 4U);
}

TEST_F(PairedBenchmarkTest, InTurnsLongPairsPastTheLimitOverruleBriefOnesToo) {
  PairedBenchmark benchmark({&before_, &now_}, false);
  benchmark.Allow(1.03);
  benchmark.TakeProbe(PairOf(100));
  for (int i = 0; i < 2; ++i) {
    while (benchmark.pairs_before_check() > 0) benchmark.TakeBrief(PairOf(100), false);
    benchmark.TakeLong(PairOf(109), false);
  }
  EXPECT_TRUE(benchmark.keeps_own_length());
}

TEST_F(PairedBenchmarkTest, AfterAWaitThatOnlyLongPairsShowBriefOnesNeverCount) {
  PairedBenchmark benchmark({&before_, &now_}, true);
  benchmark.TakeProbe(PairOf(100));
  Pair waiting = PairOf(100);
  waiting[kCurrent]->conduct.idle = 0.08;
  for (int i = 0; i < 2; ++i) benchmark.TakeLong(waiting, true);
  EXPECT_EQ(benchmark.sharing(), Sharing::kWaits);
  benchmark.TakeBrief(PairOf(100), false);
  benchmark.TakeLong(PairOf(100), false);
  EXPECT_TRUE(benchmark.keeps_own_length());
}

TEST_F(PairedBenchmarkTest, ADoublingThatOtherPairsLackMustBeSeenThrice) {
  PairedBenchmark benchmark({&before_, &now_}, false);
  benchmark.TakeProbe(PairOf(100));
  for (int i = 0; i < 3; ++i) benchmark.TakeBrief(PairOf(100), false);
  for (const bool is_unconfirmed : {true, true, false}) {
    benchmark.TakeLong(PairOf(210), false);
    EXPECT_EQ(benchmark.has_unconfirmed_doubling(), is_unconfirmed);
  }
}

TEST_F(PairedBenchmarkTest, ADoublingInEveryPairNeedsNoMore) {
  PairedBenchmark benchmark({&before_, &now_}, false);
  benchmark.TakeProbe(PairOf(210));
  benchmark.TakeLong(PairOf(210), false);
  EXPECT_FALSE(benchmark.has_unconfirmed_doubling());
}

TEST_F(PairedBenchmarkTest, PairsThatNoLongerCountWereStillTaken) {
  PairedBenchmark benchmark({&before_, &now_}, true);
  benchmark.TakeProbe(PairOf(100));
  for (int i = 0; i < 3; ++i) benchmark.TakeBrief(PairOf(100), true);
  benchmark.TakeLong(PairOf(200), true);
  EXPECT_EQ(benchmark.pairs(), 1U);
  EXPECT_EQ(benchmark.pairs_taken(), 4U);
}

TEST(PreloadedClockTest, TellsHowLongOtherThreadsWaitedForACore) {
  const auto queued = [](const char* program) {
    const Preloads preloads = Preloads::Create().value();
    Job job = {.arguments = {"python3", "-c", program}};
    job.core = UsableCores()[0];
    preloads.ReplaceClock(Preloads::Time::kWall, 1, job);
    preloads.WatchThreads(job);
    EXPECT_EQ(RunJob(job).value().status, 0);
    return preloads.QueuedTimeOfThreads();
  };
  if (!PathExists("/proc/self/schedstat")) GTEST_SKIP() << "the kernel keeps no such figures";
  EXPECT_EQ(queued("pass"), 0);
  // Hashing lets go of the interpreter's lock, so the two threads compete for the one core.
  EXPECT_GT(queued("import ctypes, hashlib, threading\n"
                   "def work(): hashlib.sha256(bytes(50_000_000))\n"
                   "threading.Thread(target=lambda: (work(), threading.Event().wait())).start()\n"
                   "work(); ctypes.CDLL(None).exit(0)"),
            0);
}

TEST(PreloadedClockTest, LikeStretchesHaveDifferentLengths) {
  constexpr const char* kProgram =
      "import time\n"
      "t = [time.monotonic_ns() for _ in range(1001)]\n"
      "print(*(b - a for a, b in zip(t, t[1:])))";
  const Preloads preloads = Preloads::Create().value();
  Job job = {.arguments = {"python3", "-c", kProgram}};
  preloads.ReplaceClock(Preloads::Time::kWall, 10'000'000, job);
  const std::string printed = RunJob(job).value().out;
  std::set<std::string_view> lengths;
  for (const std::string_view word : Words(printed)) lengths.insert(word);
  EXPECT_GT(lengths.size(), 990U);
}

}  // namespace
}  // namespace noworse::testing
