// ParseInParts(), with a parser that only collects its lines.

#include <future>

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "io/parts.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

// A record starts at a line with a ">". A "bad" line is an error, and a part with an "odd" line
// cannot be merged.
class Collector final : public RecordParser {
 public:
  explicit Collector(LineReader& lines) : lines_(lines) {}

  absl::Status ParseChunk() override {
    for (std::string_view line; lines_.NextInChunk(line);) {
      if (line == "bad") return lines_.Fail("a bad line");
      text += Cat(line, "\n");
    }
    return absl::OkStatus();
  }
  bool CanFork() const override { return true; }
  bool StartsRecord(std::string_view line) const override { return line.ends_with('>'); }
  std::unique_ptr<RecordParser> Fork(LineReader& part) const override {
    return std::make_unique<Collector>(part);
  }
  bool Merge(const RecordParser& fork) override {
    const auto& part = static_cast<const Collector&>(fork);
    EXPECT_TRUE(StartsRecord(part.text.substr(0, part.text.find('\n'))));
    if (Contains(part.text, "odd")) return false;
    text += part.text;
    ++merges;
    return true;
  }

  std::string text;
  size_t merges = 0;

 private:
  LineReader& lines_;
};

struct Collected {
  std::string text;  // Or the error.
  size_t lines = 0;
  size_t merges = 0;
};

std::optional<uint64_t> AlwaysHalve(uint64_t bytes_left) {
  return bytes_left > 500 ? std::optional(bytes_left / 2) : std::nullopt;
}

Collected Collect(Input input) {
  input.SetChunkBytes(64);
  LineReader lines(input);
  Collector collector(lines);
  const absl::Status status = ParseInParts(lines, collector, AlwaysHalve);
  return {status.ok() ? collector.text : Message(status), lines.number(), collector.merges};
}

Collected Collect(const std::string& text) { return Collect(Input::FromString("t", text).value()); }

// Two lines each.
std::string Records(size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += absl::StrFormat("%d>\n\tof record %d\n", i, i);
  return text;
}

TEST(ParseInPartsTest, MergesThePartsOfAFileInOrder) {
  const Scratch scratch;
  const Collected collected = Collect(Input::Open(scratch.Write("t", Records(300))).value());
  EXPECT_EQ(collected.text, Records(300));
  EXPECT_EQ(collected.lines, 600);
  EXPECT_GT(collected.merges, 4);
}

TEST(ParseInPartsTest, ReadsOnThroughAPartThatCannotBeMerged) {
  const std::string text = Cat(Records(200), "odd\n", Records(100));
  const Collected collected = Collect(text);
  EXPECT_EQ(collected.text, text);
  EXPECT_EQ(collected.lines, 601);
}

TEST(ParseInPartsTest, GivesTheFirstErrorWithItsLineInTheWholeFile) {
  EXPECT_EQ(Collect(Cat(Records(200), "bad\n", Records(90), "bad\n")).text, "t:401: a bad line");
}

TEST(ParseInPartsTest, DoesNotCutWhereOnlyTheRawBytesStartARecord) {
  std::string raw;
  std::string clean;
  for (int i = 0; i < 300; ++i) {
    raw += "one\rtwo>\n";
    clean += "one\ntwo>\n";
  }
  const Collected collected = Collect(raw);
  EXPECT_EQ(collected.text, clean);
  EXPECT_EQ(collected.merges, 0);
}

TEST(ParseInPartsTest, DoesNotCutTextThatIsFiltered) {
  Input input = Input::FromString("t", Records(300)).value();
  input.SetFilter([](std::string& text) { std::erase(text, '\t'); });
  EXPECT_EQ(Collect(std::move(input)).text, ReplaceAll(Records(300), "\t", ""));
}

TEST(HalveForIdleCoresTest, CutsOnlyALargeRestAndOnlyForAnIdleCore) {
  constexpr uint64_t kLarge = 100 * limits::kMiB;
  EXPECT_EQ(HalveForIdleCores(2)(kLarge), kLarge / 2);
  EXPECT_EQ(HalveForIdleCores(2)(limits::kMiB), std::nullopt);
  EXPECT_EQ(HalveForIdleCores(1)(kLarge), std::nullopt);

  std::promise<void> finish;
  const std::future<void> finished = finish.get_future();
  Task busy([&] { finished.wait(); });
  EXPECT_EQ(HalveForIdleCores(2)(kLarge), std::nullopt);
  EXPECT_EQ(HalveForIdleCores(3)(kLarge), kLarge / 2);
  finish.set_value();
  busy.Wait();
  EXPECT_EQ(HalveForIdleCores(2)(kLarge), kLarge / 2);
}

}  // namespace
}  // namespace noworse::testing
