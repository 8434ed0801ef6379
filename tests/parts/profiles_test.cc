// A profile reads the same wherever it is cut into parts, whether it is whole or damaged.

#include <atomic>
#include <random>
#include <thread>

#include "base/text.h"
#include "inputs/inputs.h"
#include "model/units.h"
#include "readers/read.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

std::string Dump(const CallTree& tree) {
  std::string text;
  for (NodeId node = 0; node < tree.size(); ++node) {
    absl::StrAppendFormat(&text, "%d<%d:%a ", tree.symbol[node], tree.parent[node],
                          tree.weight[node]);
  }
  return text;
}

// All that was read, in the order of its ids; or else the error.
std::string Dump(const absl::StatusOr<Run>& run) {
  if (!run.ok()) return Cat("error: ", ErrorOf(run));
  std::string text = Cat(Join(run->warnings, "\n"), run->may_be_cut, run->cpu_model, "\n");
  for (RowId row = 0; row < run->rows.size(); ++row) {
    text += Describe(run->rows[row]);
    for (const Column& column : run->columns)
      absl::StrAppendFormat(&text, " %s=%a", column.metric.name, column.At(row));
    text += '\n';
  }
  for (const Profile& profile : run->profiles) {
    absl::StrAppendFormat(&text, "%s %a %a %a %s %s\n%s\n%s\n", profile.event, profile.samples,
                          profile.whole, profile.cut_below_percent, profile.advice_for_totals,
                          profile.advice_for_paths, Dump(profile.tree), Dump(profile.callees));
  }
  return text;
}

// Cuts after about one chunk in `odds`, anywhere in the rest. It keeps no state, since several
// threads ask it.
CutChooser RandomCuts(uint32_t seed, uint32_t odds) {
  return [=](uint64_t bytes_left) -> std::optional<uint64_t> {
    std::seed_seq seeds = {seed, static_cast<uint32_t>(bytes_left)};
    std::minstd_rand random(seeds);
    return random() % odds == 0 ? std::optional(random() % bytes_left) : std::nullopt;
  };
}

// Lines that change how the rest of a file is read, or how its end is judged.
constexpr std::string_view kOddLines[] = {
    "",
    "\t",
    "\t            55d0",
    "note: a line of a log",
    "worker thread 12",
    "worker thread;run 3",
    "main;half 0.5",
    "main;huge 9007199254740993",
    "main;_ZN5store4loadEv 2",
    "# interval: 100",
    "# cpudesc : Another CPU",
    "# Total Lost Samples: 7",
    "# Samples: 1K of event 'faults'",
    "# Overhead  Command  Shared Object  Symbol",
    "store 4100 [000] 5000.500000:     250000 faults: ",
    "store 4100 [000] 5000.500000: 9007199254740993 cpu-clock:pppH: ",
    "store 4100 cpu-clock:pppH: ",
    "\t    55d0c0a00000 _ZN5store4loadEv+0x4d (/usr/bin/store)",
    "\t    55d0c0a00000 bare",
    "+    1.00%     1.00%  store    store          [.] folded_up",
    "            2.00%",
    "100% tests passed",
    "caf\xE9;latin 1",
    "\x1b[31m\r",
    {"u\0t\0f\0-\0s\0i\0x\0t\0e\0e\0n\0", 22},
};

std::string Damaged(std::string text, std::mt19937& random) {
  const size_t at = random() % text.size();
  const size_t line = text.rfind('\n', at) + 1;
  switch (random() % 8) {
    case 0:
      return text.substr(0, at + 1);
    case 1:
      return text.substr(0, text.find('\n', at)) + "\n";
    case 2:
      return text.replace(at, 1, 1, static_cast<char>(random()));
    case 3:
      return text.replace(line, text.find('\n', line) - line, 1, '\n');
    case 4:
      return Cat(text, kOddLines[random() % std::size(kOddLines)], random() % 2 == 0 ? "\n" : "");
    default:
      return text.insert(line, Cat(kOddLines[random() % std::size(kOddLines)], "\n"));
  }
}

// Notes whether the thread that made it had to read the last byte itself.
class WatchedBytes final : public ByteSource {
 public:
  WatchedBytes(std::string text, std::atomic<bool>& reached_end)
      : bytes_(BytesFrom(std::move(text))), reached_end_(reached_end) {}

  absl::StatusOr<size_t> Read(std::span<char> into) override { return bytes_->Read(into); }
  uint64_t size_hint() const override { return bytes_->size_hint(); }
  bool is_seekable() const override { return true; }
  absl::StatusOr<size_t> ReadAt(uint64_t offset, std::span<char> into) const override {
    if (std::this_thread::get_id() == maker_ && offset + into.size() >= size_hint())
      reached_end_ = true;
    return bytes_->ReadAt(offset, into);
  }

 private:
  ByteSourcePtr bytes_;
  std::atomic<bool>& reached_end_;
  std::thread::id maker_ = std::this_thread::get_id();
};

class ProfileInPartsTest : public ::testing::TestWithParam<std::string_view> {
 protected:
  // Generated text, and what perf printed in each of its layouts.
  static std::vector<std::string> WholeTexts() {
    std::vector<std::string> texts = {inputs::GenerateBytes(GetParam(), 12'000)};
    const std::string pattern = Cat(GetParam().substr(GetParam().find('-') + 1), "*.txt");
    for (const std::string& path :
         FindFiles(SourcePath("tests/readers/profiles/data/layouts"), pattern)) {
      texts.push_back(Contents(path));
    }
    return texts;
  }

  // The start of a file is read at once to look for timestamps, so a blank line fills it.
  static std::string Read(const std::string& text, size_t chunk_bytes, CutChooser choose_cut) {
    Input input = Input::FromString("t", Cat(std::string(8190, ' '), "\n", text)).value();
    input.SetChunkBytes(chunk_bytes);
    return Dump(
        ReadRun(input, {.format = std::string(GetParam()), .choose_cut = std::move(choose_cut)}));
  }

  // Returns what one thread reads.
  static std::string ExpectSameWithCuts(const std::string& text, std::mt19937& random) {
    const size_t chunk_bytes = 16 + random() % 300;
    std::string whole = Read(text, chunk_bytes, nullptr);
    for (const uint32_t odds : {2, 8})
      EXPECT_EQ(Read(text, chunk_bytes, RandomCuts(random(), odds)), whole) << text;
    return whole;
  }

  // --gtest_shuffle tries other files and other cuts.
  std::mt19937 random_{static_cast<uint32_t>(::testing::UnitTest::GetInstance()->random_seed() *
                                             GTEST_FLAG_GET(shuffle))};
};

TEST_P(ProfileInPartsTest, AWholeFileIsMergedAndNotReadTwice) {
  const std::string text = inputs::GenerateBytes(GetParam(), 600'000);
  std::atomic<bool> reached_end = false;
  Input input = Input::FromSource("t", std::make_unique<WatchedBytes>(text, reached_end)).value();
  std::atomic<bool> is_first = true;
  const auto cut_once = [&](uint64_t /*bytes_left*/) {
    return is_first.exchange(false) ? std::optional<uint64_t>(0) : std::nullopt;
  };
  const std::string in_parts = Dump(ReadRun(input, {.choose_cut = cut_once}));
  EXPECT_TRUE(input.was_split());
  EXPECT_FALSE(reached_end);
  Input whole = Input::FromString("t", text).value();
  EXPECT_EQ(in_parts, Dump(ReadRun(whole, {})));
}

TEST_P(ProfileInPartsTest, CutsChangeNothingInAWholeFile) {
  for (const std::string& text : WholeTexts()) {
    for (int round = 0; round < 3; ++round) {
      ExpectSameWithCuts(text, random_);
      ExpectSameWithCuts(ReplaceAll(text, "\n", "\r\n"), random_);
    }
  }
}

TEST_P(ProfileInPartsTest, CutsChangeNothingInADamagedFile) {
  constexpr size_t kRounds = 300;
  const std::vector<std::string> texts = WholeTexts();
  size_t refused = 0;
  for (size_t round = 0; round < kRounds && !HasFailure(); ++round) {
    std::string text = texts[round % texts.size()];
    if (random_() % 5 == 0) text += texts[random_() % texts.size()];
    for (size_t faults = 1 + random_() % 3; faults > 0; --faults)
      text = Damaged(std::move(text), random_);
    refused += size_t{ExpectSameWithCuts(text, random_).starts_with("error: ")};
  }
  // Both errors and results were compared.
  EXPECT_GT(refused, kRounds / 10);
  EXPECT_LT(refused, kRounds * 9 / 10);
}

TEST(RealProfileInPartsTest, CutsChangeNothing) {
  SKIP_WITHOUT_SHARED();
  size_t split = 0;
  for (const char* pattern : {"**/script/*", "**/report/*", "**/folded/*"}) {
    for (const std::string& path : FindFiles(SharedPath("corpus/profiles"), pattern)) {
      Input whole = Input::Open(path).value();
      Input input = Input::Open(path).value();
      input.SetChunkBytes(2000);
      EXPECT_EQ(Dump(ReadRun(input, {.choose_cut = RandomCuts(1, 3)})), Dump(ReadRun(whole, {})))
          << path;
      split += size_t{input.was_split()};
    }
  }
  EXPECT_GT(split, 0);
}

INSTANTIATE_TEST_SUITE_P(Formats, ProfileInPartsTest,
                         ::testing::Values("perf-script", "perf-report", "folded"));

}  // namespace
}  // namespace noworse::testing
