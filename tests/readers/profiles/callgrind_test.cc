#include "readers/profiles/callgrind/parser.h"
#include "readers/profiles/reading.h"

namespace noworse::testing::profiles {
namespace {

// main calls walk, which recurses once; both levels call hash.
constexpr std::string_view kWalkingProgram = R"(# callgrind format
creator: callgrind-3.19.0
positions: instr line
events: Ir Dr
ob=(1) /bin/app
fl=(1) app.cc
fn=(1) main
0x10 3 100 10
cfn=(2) walk(int)
calls=1 0x40 9
+4 * 900 30
fn=(2)
0x40 9 150
fi=(2) vector.h
+2 70 50
jcnd=1/2 +8 *
* *
cfn=(3) walk(int)'2
calls=1 0x40 9
+4 -60 500 20
cfn=(4) hash
calls=1 0x90 20
+4 +1 200 10
fn=(3)
0x40 9 200
cfn=(4)
calls=1 0x90 20
+4 +1 300 20
fn=(4)
0x90 20 500 30
totals: 1000 40
)";

TEST(CallgrindTest, CountsRecursionOnceAndIsExact) {
  EXPECT_EQ(SummaryOf(kWalkingProgram), "hash=50/50 | main=10/100 | walk(int)=40/90");
  const noworse::Run run = ReadAsFile(kWalkingProgram).value();
  EXPECT_EQ(run.profiles[0].event, "Ir");
  EXPECT_EQ(ValuesOf(run, kTotalCost).at("walk(int)"), 900);
  EXPECT_FALSE(run.columns[0].metric.noisy);
  EXPECT_EQ(PathsOf(run, run.profiles[0].tree), (Shares{{"main", 100},
                                                        {"main;walk(int)", 90},
                                                        {"main;walk(int);hash", 20},
                                                        {"main;walk(int);walk(int)", 50},
                                                        {"main;walk(int);walk(int);hash", 30}}));
}

TEST(CallgrindTest, ReadsAnotherEventWhoseZerosAreLeftOut) {
  EXPECT_EQ(SummaryOf(kWalkingProgram, {.event = "Dr"}),
            "hash=75/75 | main=25/100 | walk(int)=0/75");
  EXPECT_EQ(SummaryOf(kWalkingProgram, {.event = "Bc"}),
            "t:1: no samples of the event \"Bc\"; give --event one of \"Ir\", \"Dr\"");
}

TEST(CallgrindTest, ReadsOtherOptionsAndWriters) {
  ExpectSummaries({
      {"events: Ir\nfn=f'a\n1 30\nfn=f'b\n1 10\nfn=_Z1gi\n1 60\n", "f=40 | g(int)=60"},
      {"events: Ir\nob=/lib/libz.so\nfn=0x0000000000001a2b\n1 1\nfn=???\n1 1\nfn=f\n1 2\n",
       "[unknown] libz.so=50 | f=50"},
      {"desc: I1 cache: 32768 B\nevents: Ir\nfl=a.c\nfn=f\n1 5\n2 .\nsummary: 5\n", "f=100"},
      {"events: Time\nfn=main\n1 1\ncfn=f\ncalls=1 0\n1 3\nfn=f\n1 3\ncfn=f\ncalls=2 0\n1 2\n",
       "f=75/75 | main=25/100"},
  });
  EXPECT_TRUE(ReadAsFile("events: Time\nfn=f\n1 3\n").value().columns[0].metric.noisy);
}

TEST(CallgrindTest, ANumberMayBeUsedBeforeItIsNamed) {
  const std::string caller = "events: Ir\nob=(1) app\nfn=(1) main\n1 1\ncob=(5)\n";
  ExpectSummaries({
      {caller + "cfn=(2) f\ncalls=1 0\n1 3\nob=(5) libz.so\nfn=(2)\n1 3\n",
       "f=75/75 | main=25/100"},
      {caller + "cfn=(2) f\ncalls=1 0\n1 3\nob=(5)\nfn=(2)\n1 3\n", "f=75/75 | main=25/100"},
      {caller + "cfn=(2)\ncalls=1 0\n1 3\nob=(5)\nfn=(2) f\n1 3\n", "f=75/75 | main=25/100"},
      {caller + "cfn=(2) ???\ncalls=1 0\n1 3\nob=(5) libz.so\nfn=(2)\n1 3\n",
       "[unknown] libz.so=75/75 | main=25/100"},
  });
}

TEST(CallgrindTest, RefusesWhatIsCutOffOrDamaged) {
  for (size_t size = kWalkingProgram.find("positions"); size < kWalkingProgram.find("totals");
       ++size) {
    EXPECT_FALSE(ReadAsFile(kWalkingProgram.substr(0, size)).ok()) << size;
  }
  ExpectSummaries({
      {ReplaceAll(kWalkingProgram, "totals: 1000 40\n", ""),
       "t:30: the file is cut off: it ends before its \"totals:\" line; write it again"},
      {"events: Ir\nfn=f\ncfn=g\ncalls=1 0\n",
       "t:4: the file is cut off: it ends before the cost of a call; write it again"},
      {"events: Ir\nfn=(7)\n", "t:2: this function's number is never given a name"},
      {"events: Ir\nfn=f\n1 many\n", "t:3: expected a cost of Ir, found \"many\""},
      {"events: Ir\nfn=f\ncalls=1 0\n", "t:3: a call with no cfn= line before it"},
      {"events: Ir\nfn=f\nSegmentation fault\n",
       "t:3: expected a name or a cost, found \"Segmentation fault\""},
  });
}

TEST(CallgrindTest, AGraphWithCountlessPathsGivesABoundedTree) {
  constexpr int kLevels = 60;
  std::string text = "events: Ir\n";
  for (int function = 0; function < 2 * kLevels; ++function) {
    const int below = function - function % 2 + 2;
    text += absl::StrFormat("fn=f%d\ncfn=f%d\ncalls=1 0\n1 500000\ncfn=f%d\ncalls=1 0\n1 500000\n",
                            function, below, below + 1);
  }
  const Profile profile = ProfileOf(Cat(text, "fn=f120\n1 1000000\nfn=f121\n1 1000000\n"));
  EXPECT_GT(profile.tree.size(), 100);
  EXPECT_LT(profile.tree.size(), 300000);
}

// The call at 0x10 always reaches memcmp, and that at 0x20 reaches two functions.
constexpr std::string_view kSimulatedProgram = R"(positions: instr line
events: Ir Bim
ob=app
fl=app.cc
fn=main
0x10 3 8 8
cob=/lib/libc.so.6
cfn=__memcmp_avx2_movbe
calls=8 0x90 1
0x10 3 160
0x20 4 8 5
cfn=strlen
calls=4 0x40 1
0x20 4 4
cfn=other
calls=4 0x50 1
0x20 4 4
fn=strlen
0x40 1 4
fn=other
0x50 1 4
ob=/lib/libc.so.6
fn=__memcmp_avx2_movbe
0x90 1 160
)";

callgrind::Dump SimulatedDump() {
  Input input = Input::FromString("dump", std::string(kSimulatedProgram)).value();
  return callgrind::ReadDump(input, {{"Ir", 1}, {"Bim", 10}}).value();
}

TEST(CallgrindDumpTest, ACallWithOneTargetIsNeverMispredicted) {
  const callgrind::Dump dump = SimulatedDump();
  EXPECT_EQ(dump.events.at("Bim"), 5);
  const FunctionCost& main = *FindFunction(dump.functions, "main");
  EXPECT_EQ(main.self, 16 + 50);
  EXPECT_EQ(main.lines[0].cost, 8 + 160);
}

TEST(CallgrindDumpTest, ACallThatWasUnderWayMovesNoLaterCost) {
  Input input = Input::FromString("dump", R"(positions: instr line
events: Ir
ob=app
fl=app.cc
fn=main
0x10 3 1
fi=harness.h
cfn=start
calls=0 0x90 1
+32 +13 7
+40 +1 5
fn=start
0x90 1 7
)")
                    .value();
  const callgrind::Dump dump = callgrind::ReadDump(input, {{"Ir", 1}}).value();
  EXPECT_EQ(dump.executed.at("app"), (std::map<uint64_t, double>{{16, 1}, {56, 5}, {0x90, 7}}));
  std::vector<std::string> lines;
  for (const LineCost& each : FindFunction(dump.functions, "main")->lines)
    lines.push_back(absl::StrFormat("%s:%d=%g", each.file, each.line, each.cost));
  EXPECT_EQ(lines, (std::vector<std::string>{"app.cc:3=1", "app.cc:4=5", "harness.h:16=7"}));
}

TEST(CallgrindDumpTest, TheCLibrarysStringRoutinesAreCountedApart) {
  const callgrind::Dump dump = SimulatedDump();
  EXPECT_EQ(dump.events.at("Ir"), 184);
  EXPECT_EQ(dump.events.at("string instructions"), 160);
  EXPECT_EQ(dump.events.at("string calls"), 8);
  const std::map<uint64_t, double> others = {{0x10, 8}, {0x20, 8}, {0x40, 4}, {0x50, 4}};
  EXPECT_EQ(dump.executed.at("app"), others);
}

}  // namespace
}  // namespace noworse::testing::profiles
