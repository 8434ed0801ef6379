#include <random>

#include "readers/profiles/reading.h"
#include "readers/profiles/text_cache.h"

namespace noworse::testing::profiles {
namespace {

constexpr std::string_view kClockHeader = "app 7 5.000001:     250000 cpu-clock: \n";
constexpr std::string_view kCutSample =
    "the file is cut off in the middle of a sample; write it again";

std::string FrameLine(std::string_view symbol, unsigned address = 0x1100,
                      std::string_view object = "/bin/app") {
  return absl::StrFormat("\t%16x %s+0x4d (%s)\n", address, symbol, object);
}
// The stack is given as "main;parse".
std::string ScriptSample(std::string_view stack, std::string_view header = kClockHeader) {
  std::string frames;
  for (const std::string_view symbol : Split(stack, ';')) frames.insert(0, FrameLine(symbol));
  return Cat(header, frames, "\n");
}

TEST(PerfScriptTest, FindsTheHeadersFieldsFromItsTimeStamp) {
  for (const std::string_view command : {"t", "worker 2", "tmux: server", "1.5"}) {
    const std::string text =
        Cat(ScriptSample("main;f", Cat(command, " 4242 10314749.002559:     250000 cpu-clock:\n")),
            ScriptSample("main;f", Cat(command, " 4242 10314749.002809:     250000 cpu-clock:\n")));
    const noworse::Run run = ReadAsFile(text).value();
    EXPECT_EQ(PathsOf(run, run.profiles[0].tree), (Shares{{"main", 100}, {"main;f", 100}}));
    EXPECT_EQ(run.profiles[0].samples, 2);
    EXPECT_EQ(run.profiles[0].event, "cpu-clock");
    EXPECT_EQ(ValuesOf(run, kSelfCost).at("f"), 500000);
  }
}

TEST(PerfScriptTest, TakesNoPartOfAThreadsNameForAField) {
  for (const std::string_view fields :
       {"    78 cycles: ", "    78 [003] cycles:u: ", " cycles: ", "    78 ", "    77/78    ",
        "    78       1000 cycles: ", "    78 5.000001: cycles: "}) {
    for (const std::string_view thread : {"gc:", "gc 1 old:", "a 2 b: c", "w [1] 2/3: x"}) {
      const std::string text = Cat(ScriptSample("main;run;f", Cat("app", fields, "\n")),
                                   ScriptSample("main;run;g", Cat(thread, fields, "\n")));
      EXPECT_EQ(SummaryOf(text), "f=50/50 | g=50/50 | main=0/100 | run=0/100") << text;
      EXPECT_EQ(DoubtsOf(text), "") << text;
    }
  }
  EXPECT_EQ(ProfileOf(ScriptSample("main;f", "v 1.2: io:    78 5.000001: cycles: \n")).event,
            "cycles");
}

TEST(PerfScriptTest, KeepsWholeEventNamesAndNeverAddsEvents) {
  const std::string text =
      Cat(ScriptSample("main;read",
                       "app 7 [001] 5.000001: syscalls:sys_enter_read: fd: 0x3, count: 0x10\n"),
          ScriptSample("main;write",
                       "app 7 [001] 5.000002: syscalls:sys_enter_write: fd: 0x1, count: 0x10\n"));
  EXPECT_EQ(SummaryOf(text), "main=0/100 | read=100/100");
  EXPECT_EQ(DoubtsOf(text),
            "t: read the event \"syscalls:sys_enter_read\" and skipped 1 sample of "
            "\"syscalls:sys_enter_write\"; --event picks another\n");
  EXPECT_EQ(SummaryOf(text, {.event = "syscalls:sys_enter_write"}), "main=0/100 | write=100/100");
}

TEST(PerfScriptTest, WeighsSamplesByPeriod) {
  const std::string text = Cat(ScriptSample("main;a", "app 7 5.1:          1 page-faults:\n"),
                               ScriptSample("main;b", "app 7 5.2:         99 page-faults:\n"));
  EXPECT_EQ(SummaryOf(text), "a=1/1 | b=99/99 | main=0/100");
  EXPECT_EQ(ProfileOf(text).samples, 1) << "one sample decides nearly all";
}

TEST(PerfScriptTest, ReadsEveryShapeOfSample) {
  const std::string_view faulted =
      "app 7 5.1:          1 page-faults:     561815f560e0 table+0x0 (/bin/app)";
  ExpectSummaries({
      {ScriptSample("main;walk;walk;visit;walk"), "main=0/100 | visit=0/100 | walk=100/100"},
      {ScriptSample("(anonymous namespace)::f;Fn<void (int)>::operator()"),
       "(anonymous namespace)::f=0/100 | Fn<void (int)>::operator()=100/100"},
      {Cat(kClockHeader, FrameLine("mix", 0x20, "inlined"), FrameLine("digest", 0x20),
           FrameLine("main"), "\n"),
       "digest=100/100 | main=0/100"},
      {Cat(kClockHeader, FrameLine("f"), "  f.c:12\n", FrameLine("main"), "  main.c:3\n\n"),
       "f=100/100 | main=0/100"},
      {Cat(kClockHeader, "7f01 [unknown] (/lib/libz.so (deleted))\n7f02 main (/bin/app)\n"),
       "[unknown] libz.so=100/100 | main=0/100"},
      {Cat(kClockHeader, "\t1100 operator()\n\t1200 f\n\t1300 main"),
       "f=0/100 | main=0/100 | operator()=100/100"},
      {Cat(ScriptSample("main;f"), kClockHeader, "\n"), "[unknown]=50/50 | f=50/50 | main=0/50"},
      {Cat("app 7 5.0: PERF_RECORD_COMM exec: app:7/7\n", ScriptSample("main;f")),
       "f=100/100 | main=0/100"},
      {ScriptSample("main;f", Cat(faulted, "\n")), "f=100/100 | main=0/100"},
      {Cat(faulted, " ffffffff8187cfb8 load+0x228 ([kernel.kallsyms])\n"), "load=100"},
  });
}

TEST(PerfScriptTest, TakesTheProcessorFromTheHeaderAndWarnsOfUnnamedCode) {
  const std::string text =
      Cat("# cpudesc : Example CPU @ 3GHz\n#\n", ScriptSample("main;[unknown]"));
  EXPECT_EQ(ReadAsFile(text).value().cpu_model, "Example CPU @ 3GHz");
  EXPECT_EQ(DoubtsOf(text),
            "t: 100% of the cost is in code with no name; profile a build that has its symbols\n");
}

TEST(PerfScriptTest, RefusesWhatIsCutOffOrDamaged) {
  const std::string first = ScriptSample("main;f");
  const std::string open = Cat(first, kClockHeader, FrameLine("f"));
  ExpectSummaries({
      {Cat(first, "app 7 5.00"), Cat("t:5: ", kCutSample)},
      {Cat(first, kClockHeader), Cat("t:5: ", kCutSample)},
      {Cat(open, "\t    "), Cat("t:7: ", kCutSample)},
      {Cat(open, "\t            1100 mai"), Cat("t:7: ", kCutSample)},
      {Cat(open, "\tgarbage\n\n"),
       "t:7: expected an address and a symbol, found \"\\x09garbage\"; if the file was cut off, "
       "write it again"},
      {Cat(first, FrameLine("f")),
       "t:5: a frame outside any sample; the header above it is missing or damaged"},
      {Repeated(kClockHeader, 3),
       "t:1: no sample has an address or a symbol; record with `perf record -g`, or run `perf "
       "script -F +ip,+sym`"},
      {Cat(kClockHeader, Repeated(FrameLine("f"), limits::kStackDepth + 1)),
       "t:100002: a stack of more than 100,000 frames, which is the limit"},
  });
}

TEST(PerfScriptTest, TellsALostBlankLineFromLostFramesByWhereStacksBegin) {
  const std::string open = Cat(Repeated(ScriptSample("main;f"), 50), kClockHeader, FrameLine("f"));
  EXPECT_EQ(SummaryOf(open), Cat("t:202: ", kCutSample));
  EXPECT_EQ(SummaryOf(Cat(open, FrameLine("main"))), "f=100/100 | main=0/100");
}

// Both readers remember frames, and that of folded stacks also the line before.
TEST(StackReadersTest, AgreeWithPlainCounting) {
  constexpr int kSamples = 3000;
  std::seed_seq seed = {2};
  std::mt19937 random(seed);
  const std::vector<std::string> names = {"a", "ab",  "abc",
                                          "b", "a b", "long_enough_for_whole_words"};
  std::string script;
  std::vector<std::string> lines;
  Shares self;
  Shares total;
  Shares paths;
  for (int sample = 0; sample < kSamples; ++sample) {
    std::vector<std::string> stack = {"main"};
    for (auto depth = 1 + random() % 5; depth > 0; --depth)
      stack.push_back(names[random() % names.size()]);
    for (auto frame = stack.begin(); frame != stack.end(); ++frame) {
      ++paths[Join(std::span(stack.begin(), frame + 1), ";")];
      self[*frame] += frame + 1 == stack.end() ? 1 : 0;
      total[*frame] += std::find(stack.begin(), frame, *frame) == frame ? 1 : 0;
    }
    script += ScriptSample(Join(stack, ";"), "app 7 5.1:          1 page-faults:\n");
    lines.push_back(Cat(Join(stack, ";"), " 1\n"));
  }
  for (auto& [path, count] : paths) count = 100 * count / kSamples;
  const std::string shuffled = Join(lines, "");
  std::ranges::sort(lines);
  for (const std::string& text : {script, shuffled, Join(lines, "")}) {
    const noworse::Run run = ReadAsFile(text).value();
    EXPECT_EQ(ValuesOf(run, kSelfCost), self);
    EXPECT_EQ(ValuesOf(run, kTotalCost), total);
    EXPECT_EQ(PathsOf(run, run.profiles[0].tree), paths);
  }
}

TEST(TextCacheTest, GivesWhatWouldBeComputedAlsoAfterForgetting) {
  std::seed_seq seed = {3};
  std::mt19937 random(seed);
  TextCache<size_t> cache(/*most_bytes=*/40);
  size_t computed = 0;
  for (int turn = 0; turn < 1000; ++turn) {
    const size_t size = random() % 10;
    const auto compute = [&] {
      ++computed;
      return size;
    };
    ASSERT_EQ(cache.Get(std::string(size, 'x'), compute), size);
  }
  EXPECT_GT(computed, 10);
  EXPECT_LT(computed, 1000);
}

}  // namespace
}  // namespace noworse::testing::profiles
