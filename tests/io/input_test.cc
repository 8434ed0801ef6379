#include "io/input.h"

#include <random>

#include "base/limits.h"
#include "io/clean.h"
#include "io/decompress.h"
#include "io/lines.h"
#include "io/scan.h"
#include "support/encodings.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

// Gives its bytes a few at a time, as a pipe may, and `times` over.
class Trickle final : public ByteSource {
 public:
  Trickle(std::string bytes, size_t step, size_t times = 1)
      : bytes_(std::move(bytes)), step_(step), end_(bytes_.size() * times) {}

  absl::StatusOr<size_t> Read(std::span<char> into) override {
    if (at_ == end_) return size_t{0};
    const size_t count =
        bytes_.copy(into.data(), std::min(step_, into.size()), at_ % bytes_.size());
    at_ += count;
    return count;
  }

 private:
  std::string bytes_;
  size_t step_;
  size_t end_;
  size_t at_ = 0;
};

// Every line with a "\n" after it, or else the error.
std::string LinesOf(absl::StatusOr<Input> input) {
  if (!input.ok()) return ErrorOf(input);
  std::string text;
  LineReader lines(*input);
  for (std::string_view line; lines.Next(line);) text.append(line).append("\n");
  return lines.status().ok() ? text : ErrorOf(lines.status());
}

std::string LinesOf(std::string bytes) { return LinesOf(Input::FromString("f", std::move(bytes))); }

std::string NumberedLines(size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += Cat("línea ", std::to_string(i * i), " 名 😀\n");
  return text;
}

TEST(ScanTest, FastFormsAgreeWithPortableOnes) {
  std::mt19937 random(1);
  for (int round = 0; round < 4096; ++round) {
    std::array<char, scan::kBlock> block{};
    for (char& byte : block) byte = static_cast<char>(random());
    const auto sought = static_cast<char>(round);
    block[round / 256] = sought;
    ASSERT_EQ(scan::Equal(block.data(), sought), scan::portable::Equal(block.data(), sought));
    ASSERT_EQ(scan::Unusual(block.data()), scan::portable::Unusual(block.data()));
  }
  EXPECT_EQ(scan::Equal("a:b:cccccccccccc", ':'), 0b1010);
  EXPECT_EQ(scan::Unusual("\t\n\r\x80 ~aaaaaaaaaa"), 0b1100);
}

TEST(ScanTest, AStretchIsUnusualIfAnyOfItsBlocksIs) {
  for (size_t round = 0; round < 256 * scan::kStretch; ++round) {
    std::string stretch(scan::kStretch, 'a');
    const size_t at = round / 256;
    stretch[at] = static_cast<char>(round);
    const bool unusual = scan::portable::Unusual(&stretch[at - at % scan::kBlock]) != 0;
    ASSERT_EQ(scan::AnyUnusual(stretch.data()), unusual) << round;
    ASSERT_EQ(scan::portable::AnyUnusual(stretch.data()), unusual) << round;
  }
}

TEST(CleanTest, FindsAControlCharacterAnywhereInALongLine) {
  for (size_t at = 0; at < 600; ++at) {
    ASSERT_EQ(LinesOf(std::string(600, 'a').insert(at, "\a")), std::string(600, 'a') + "\n") << at;
  }
}

TEST(CleanTest, EveryKindOfLineEndIsANewline) {
  EXPECT_EQ(LinesOf("a\r\nb\rc\nd\r\r\ne"), "a\nb\nc\nd\ne\n");
  EXPECT_EQ(LinesOf("a\r\rb\r"), "a\n\nb\n");
  EXPECT_EQ(LinesOf(""), "");
}

TEST(CleanTest, DropsColourAndOtherEscapes) {
  EXPECT_EQ(LinesOf("\x1b[1;32mok\x1b[0m\x1b(B \x1b]0;title\aend\b\n"), "ok end\n");
}

TEST(CleanTest, AnUnfinishedEscapeEndsWithItsLine) {
  for (const std::string_view end : {"\n", "\r"}) {
    EXPECT_EQ(LinesOf(Cat("a\x1b[1", end, "b\x1b]x", end, "c\x1b", end)), "a\nb\nc\n");
  }
  // The first chunk ends at the carriage return.
  const std::string rest(200'000, 'b');
  EXPECT_EQ(LinesOf(Cat("a\x1b]x\r", rest)), Cat("a\n", rest, "\n"));
}

TEST(CleanTest, LeavesBytesThatAreNotUtf8) {
  EXPECT_EQ(LinesOf("5 \xB5s \x80 \xA3\xBA 1\n"), "5 \xB5s \x80 \xA3\xBA 1\n");
  EXPECT_EQ(LinesOf(std::string("12345\0006\n", 8)), "12345\uFFFD6\n");
}

TEST(CleanTest, NoBreakSpacesRemainOnlyInsideNumbers) {
  EXPECT_EQ(LinesOf("a\u00A0:\u00A01\u00A0234\u00A0ms\n"), "a : 1\u00A0234 ms\n");
}

TEST(CleanTest, DropsByteOrderMarksOfJoinedFiles) {
  EXPECT_EQ(LinesOf("\uFEFFa\n\uFEFFb\n"), "a\nb\n");
}

TEST(CleanTest, TextIsCleanExactlyWhenCleaningKeepsIt) {
  const std::vector<std::string_view> pieces = {
      "plain words and more", "\n", "\t", "é", "名", "\r", "\x1b[m", "\uFEFF", "x\u00A0", "\x01"};
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (size_t n = random() % 6; n > 0; --n) text += pieces[random() % pieces.size()];
    std::string clean;
    AppendCleanText(text, clean);
    ASSERT_EQ(IsCleanText(text), clean == text) << text;
    ASSERT_TRUE(IsCleanText(clean)) << text;
  }
}

TEST(InputTest, AFilterEditsHeadsLinesAndWholeTexts) {
  const auto filtered = [] {
    Input input = Input::FromString("f", "a\r\nab\n").value();
    input.SetFilter([](std::string& text) { std::erase(text, 'a'); });
    return input;
  };
  EXPECT_EQ(filtered().Head(100).value(), "\nb\n");
  EXPECT_EQ(filtered().ReadText().value(), "\nb\n");
  EXPECT_EQ(LinesOf(filtered()), "\nb\n");
}

TEST(InputTest, KeepsTimestamps) {
  const std::string text = "2026-01-02T03:04:05Z a 1\n2026-01-02T03:04:06Z b 2\n";
  EXPECT_EQ(LinesOf(text), text);
}

TEST(InputTest, ChunkBoundariesChangeNothing) {
  const std::string body = NumberedLines(6000);
  // Slides each byte of a line, and of its end, over the first boundary.
  for (size_t shift = 0; shift < 32; ++shift) {
    const std::string text = Cat(std::string(shift, 'x'), body);
    ASSERT_TRUE(LinesOf(ReplaceAll(text, "\n", shift % 4 == 0 ? "\r" : "\r\n")) == text) << shift;
  }
}

TEST(InputTest, ShortReadsChangeNothing) {
  const std::string text = NumberedLines(40);
  for (const std::string& bytes :
       {text, "\uFEFF" + text, Gzipped(text), Zstded(text), AsUtf16("\uFEFF" + text, false),
        Gzipped(AsUtf16("\uFEFF" + text, true))}) {
    for (const size_t step : {1, 3}) {
      EXPECT_EQ(LinesOf(Input::FromSource("f", std::make_unique<Trickle>(bytes, step))), text);
    }
  }
}

TEST(InputTest, ABlockOfZerosIsRefusedAtItsLine) {
  EXPECT_THAT(LinesOf(NumberedLines(9000) + std::string(4096, '\0') + "rest\n"),
              StartsWith("f:9001: a stretch of the file holds only zero bytes"));
  EXPECT_EQ(LinesOf(std::string("a\0b\n", 4)), "a\uFFFDb\n");
}

TEST(InputTest, HeadConsumesNothingAndCutsNoCharacter) {
  const std::string text = NumberedLines(3000);
  for (size_t bytes = 10'000; bytes < 10'030; ++bytes) {
    Input input = Input::FromString("f", text).value();
    const std::string head(input.Head(bytes).value());
    EXPECT_FALSE(input.head_is_whole());
    EXPECT_TRUE(head.size() + 4 >= bytes && text.starts_with(head));
    if (bytes % 2 == 0) {
      EXPECT_TRUE(input.ReadText().value() == text);
    } else {
      EXPECT_TRUE(LinesOf(std::move(input)) == text);
    }
  }
}

TEST(InputTest, KnowsAWholeHeadAndAMissingFinalNewline) {
  for (const std::string text : {"a\nb", "a\nb\n", "a\rb\r"}) {
    Input input = Input::FromString("f", text).value();
    EXPECT_EQ(input.first_bytes(), text);
    EXPECT_THAT(std::string(input.Head(100).value()), StartsWith("a\nb"));
    EXPECT_TRUE(input.head_is_whole());
    EXPECT_EQ(input.NextChunk().value(), "a\nb\n");
    EXPECT_EQ(input.lacked_final_newline(), text.back() == 'b');
    EXPECT_EQ(input.NextChunk().value(), "");
  }
}

TEST(InputTest, BytesAreDecompressedButNotDecoded) {
  const std::string bytes("\xFF\xFE\0\r\n\x1b", 6);
  EXPECT_EQ(Input::FromString("f", Gzipped(bytes))->ReadBytes().value(), bytes);
}

TEST(InputTest, NamesTheFileThatCannotBeRead) {
  const Scratch scratch;
  EXPECT_EQ(ErrorOf(Input::Open(scratch.Path("no"))),
            scratch.Path("no") + ": cannot open: No such file or directory");
  EXPECT_EQ(ErrorOf(Input::Open(scratch.root())), scratch.root() + ": cannot read: Is a directory");
}

TEST(LineReaderTest, ErrorsGiveTheLine) {
  Input input = Input::FromString("f", "a\n\nc\n").value();
  LineReader lines(input);
  for (std::string_view line; lines.Next(line) && line != "c";) {
  }
  EXPECT_EQ(ErrorOf(lines.Fail("found %s", "c")), "f:3: found c");
  EXPECT_EQ(LineAt("a\nb\n", 1), 1);
  EXPECT_EQ(LineAt("a\nb\n", 2), 2);
}

TEST(Utf16Test, ReadsEitherByteOrder) {
  const std::string text = "name,time\n" + NumberedLines(2000);
  for (const bool big_endian : {false, true}) {
    EXPECT_TRUE(LinesOf(AsUtf16("\uFEFF" + text, big_endian)) == text);
  }
}

TEST(Utf16Test, IsRefusedWithoutAMarkAtTheStart) {
  const std::string text = "a,1\r\nb,2\r\n";
  for (const std::string& bytes :
       {AsUtf16(text, false), AsUtf16(text, true), "first 1\n" + AsUtf16("\uFEFF" + text, false)}) {
    EXPECT_EQ(LinesOf(bytes),
              "f: it holds UTF-16 but does not start with a byte order mark; write it as UTF-8");
  }
}

TEST(Utf16Test, RefusesACutCharacterAndALoneSurrogate) {
  const std::string wide = AsUtf16("\uFEFFa😀", false);
  for (const std::string& bytes : {wide.substr(0, 5), wide.substr(0, 6), wide.substr(0, 7),
                                   wide.substr(0, 6) + AsUtf16("b", false)}) {
    EXPECT_EQ(LinesOf(bytes), "f: the UTF-16 text is cut off or damaged at byte 4");
  }
}

TEST(DecompressTest, ReadsJoinedStreams) {
  const std::string text = NumberedLines(9000);
  EXPECT_TRUE(LinesOf(Gzipped(text) + Gzipped("") + Gzipped("end")) == text + "end\n");
  EXPECT_TRUE(LinesOf(Zstded(text) + Zstded("") + Zstded("end")) == text + "end\n");
  const std::string skippable_frame("\x50\x2a\x4d\x18\1\0\0\0x", 9);
  EXPECT_EQ(LinesOf(skippable_frame + Zstded("a\n")), "a\n");
}

TEST(DecompressTest, RefusesAStreamCutAtAnyByte) {
  for (const std::string& packed : {Gzipped(NumberedLines(20)), Zstded(NumberedLines(20))}) {
    for (size_t size = 4; size < packed.size(); ++size) {
      ASSERT_EQ(LinesOf(packed.substr(0, size)),
                "f: the compressed data is cut off; write it again");
    }
  }
}

TEST(DecompressTest, RefusesCorruptData) {
  std::string packed = Gzipped("a 1\n");
  packed[packed.size() - 6] ^= 1;
  EXPECT_EQ(LinesOf(packed), "f: corrupt gzip data: incorrect data check");
  EXPECT_THAT(LinesOf(Zstded("a 1\n") + "not a frame"), StartsWith("f: corrupt zstd data"));
}

TEST(LimitsTest, RefusesABomb) {
  const std::string zeros(limits::kMiB, '\0');
  for (const std::string& member : {Gzipped(zeros), Zstded(zeros)}) {
    const ByteSourcePtr bomb =
        Decompressed(std::make_unique<Trickle>(member, member.size(), 100'000)).value();
    std::vector<char> buffer(limits::kMiB);
    uint64_t produced = 0;
    absl::StatusOr<size_t> count = bomb->Read(buffer);
    for (; count.value_or(0) > 0; count = bomb->Read(buffer)) produced += *count;
    EXPECT_THAT(ErrorOf(count), StartsWith("decompresses past the limit"));
    EXPECT_LE(produced, limits::kFreelyDecompressedBytes);
  }
}

TEST(LimitsTest, RefusesAnEndlessLineButNotALongOne) {
  const std::string long_line = std::string(limits::kMiB, 'x') + "\n";
  EXPECT_TRUE(LinesOf(long_line) == long_line);
  auto endless = std::make_unique<Trickle>(std::string(limits::kMiB, 'x'), limits::kMiB, 100'000);
  EXPECT_EQ(LinesOf(Input::FromSource("f", BytesFrom("a\nb\n", std::move(endless)))),
            "f:3: a line is over 16 MiB, which is the limit");
}

TEST(LimitsTest, RefusesADocumentPastItsLimit) {
  Trickle exact(std::string(limits::kMiB, 'x'), 70'000);
  EXPECT_EQ(ReadToEnd(exact, limits::kMiB).value().size(), limits::kMiB);
  Trickle endless("x", 1, SIZE_MAX);
  EXPECT_THAT(ErrorOf(ReadToEnd(endless, 1000)), HasSubstr("the limit for such a file"));
}

}  // namespace
}  // namespace noworse::testing
