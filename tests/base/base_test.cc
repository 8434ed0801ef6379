#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <thread>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "base/utf8.h"

namespace noworse {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(TextTest, TrimsAndConsumes) {
  EXPECT_EQ(Trim(" \t a b\r\n"), "a b");
  EXPECT_EQ(Trim("  "), "");
  std::string_view text = "  one two,three";
  EXPECT_EQ(ConsumeWord(text), "one");
  EXPECT_FALSE(ConsumePrefix(text, "two"));
  EXPECT_EQ(ConsumeUntil(text, ','), " two");
  EXPECT_TRUE(ConsumeSuffix(text, "ee"));
  EXPECT_EQ(ConsumeUntil(text, ','), "thr");
  EXPECT_EQ(ConsumeWord(text), "");
}

TEST(TextTest, SplitKeepsEmptyPiecesAndWordsDoesNot) {
  EXPECT_THAT(Split(",a,,b,", ','), ElementsAre("", "a", "", "b", ""));
  EXPECT_THAT(Split("", ','), ElementsAre(""));
  EXPECT_THAT(Words(" a \t b\n"), ElementsAre("a", "b"));
  EXPECT_THAT(Words(" "), IsEmpty());
}

TEST(TextTest, JoinsAndReplaces) {
  EXPECT_EQ(Join(Split(",a,", ','), "-"), "-a-");
  EXPECT_EQ(Cat("a", std::string("b"), std::string_view("c")), "abc");
  EXPECT_EQ(ReplaceAll("aaa", "a", "aa"), "aaaaaa");
  EXPECT_EQ(ReplaceAll("abc", "", "x"), "abc");
}

TEST(TextTest, CaseConcernsAsciiOnly) {
  EXPECT_EQ(Lower("CCN É"), "ccn É");
  EXPECT_TRUE(EqualsIgnoreCase("MiB", "mib"));
  EXPECT_FALSE(EqualsIgnoreCase("MiB", "mi"));
  EXPECT_TRUE(AllDigits("007"));
  EXPECT_FALSE(AllDigits(""));
}

TEST(TextTest, Counts) {
  EXPECT_EQ(WithThousands(999), "999");
  EXPECT_EQ(WithThousands(1'234'567), "1,234,567");
  EXPECT_EQ(Counted(1, "run"), "1 run");
  EXPECT_EQ(Counted(0, "run"), "0 runs");
  EXPECT_EQ(Counted(1200, "series", "series"), "1,200 series");
}

TEST(TextTest, QuotedIsShortAndInert) {
  EXPECT_EQ(Quoted("a\x1b[0m\n"), R"("a\x1b[0m\x0a")");
  EXPECT_EQ(Quoted(std::string(99, 'a') + "é"), Cat("\"", std::string(99, 'a'), "…\""));
}

TEST(TextTest, SuggestsOnlyNearMisses) {
  EXPECT_EQ(EditDistance("kitten", "sitting"), 3);
  const std::vector<std::string_view> known = {"complexity", "nesting", "max"};
  EXPECT_EQ(DidYouMean("complexty", known), "; did you mean \"complexity\"?");
  EXPECT_EQ(DidYouMean("MAX", known), "; did you mean \"max\"?");
  EXPECT_EQ(DidYouMean("time", known), "");
  EXPECT_EQ(DidYouMean("max", known), "");
}

TEST(Utf8Test, EveryLengthOfCharacterRoundTrips) {
  for (const char32_t code : {0x0, 0x7F, 0x80, 0x7FF, 0x800, 0xD7FF, 0xE000, 0x10000, 0x10FFFF}) {
    std::string text;
    AppendUtf8(code, text);
    std::string_view rest = text;
    EXPECT_EQ(Utf8Length(rest), text.size());
    EXPECT_EQ(ConsumeCodePoint(rest), code);
    EXPECT_EQ(rest, "");
  }
}

TEST(Utf8Test, RejectsOverlongSurrogateTooLargeAndCutForms) {
  for (std::string_view bad : {"\x80", "\xC0\x80", "\xE0\x9F\xBF", "\xED\xA0\x80",
                               "\xF0\x8F\xBF\xBF", "\xF4\x90\x80\x80", "\xE2\x82", "\xFF"}) {
    const size_t size = bad.size();
    EXPECT_EQ(Utf8Length(bad), 0);
    EXPECT_EQ(ConsumeCodePoint(bad), U'\uFFFD');
    EXPECT_EQ(bad.size(), size - 1);
  }
}

TEST(Utf8Test, PrefixCutsNoCharacter) {
  EXPECT_EQ(Utf8Prefix("a€b", 3), "a");
  EXPECT_EQ(Utf8Prefix("a€b", 4), "a€");
  EXPECT_EQ(Utf8Prefix("a€b", 9), "a€b");
}

TEST(Utf8Test, PrintableDisarmsTerminalsAndLogs) {
  EXPECT_EQ(Printable("héllo 名"), "héllo 名");
  EXPECT_EQ(Printable("\x7f\xC2\x9B\xFF"), "\\x7f\\x9b\\xff");
  std::string reversing;
  AppendUtf8(0x202E, reversing);
  EXPECT_EQ(Printable(reversing), "\\u202e");
  EXPECT_EQ(Printable("##[error]"), "##\\[error]");
}

TEST(ParallelTest, RunsEachTaskOnceAtAnyNumberOfJobs) {
  EXPECT_GE(DefaultJobs(), 1);
  for (const int jobs : {0, 1, 2, 7}) {
    std::vector<int> calls(500);
    ParallelFor(calls.size(), jobs, [&](size_t index) { ++calls[index]; });
    EXPECT_THAT(calls, Each(1));
  }
  ParallelFor(0, 4, [](size_t) { ADD_FAILURE(); });
}

TEST(ParallelTest, ThrowsWhatATaskThrew) {
  const auto task = [](size_t index) {
    if (index == 30) throw std::length_error("thirty");
  };
  EXPECT_THROW(ParallelFor(50, 3, task), std::length_error);
}

TEST(ParallelTest, CountsAThreadAsBusyUntilItEndsOrWaits) {
  EXPECT_EQ(BusyThreads(), 1);
  // The task ends only once it is the one busy thread.
  Task task([] {
    while (BusyThreads() != 1) std::this_thread::yield();
  });
  EXPECT_EQ(BusyThreads(), 2);
  task.Wait();
  EXPECT_EQ(BusyThreads(), 1);
}

TEST(MemoryTest, OnlyALongListGetsRoomForTheMost) {
  constexpr size_t kMost = 100'000;
  std::vector<size_t> list;
  while (list.size() < 10) AppendLarge(list, list.size(), kMost);
  EXPECT_LT(list.capacity(), kMost);
  while (list.size() < 2000) AppendLarge(list, list.size(), kMost);
  EXPECT_GE(list.capacity(), kMost);
  EXPECT_EQ(list.back(), 1999);
}

TEST(MemoryTest, ReservingKeepsTheContents) {
  std::vector<int> numbers = {1, 2, 3};
  ReserveLarge(numbers, 3'000'000);
  EXPECT_GE(numbers.capacity(), 3'000'000);
  EXPECT_THAT(numbers, ElementsAre(1, 2, 3));
}

absl::StatusOr<int> Half(int number) {
  if (number % 2 != 0) return Error("%d is odd", number);
  return number / 2;
}

absl::StatusOr<int> Quarter(int number) {
  RETURN_IF_ERROR(Half(number).status());
  ASSIGN_OR_RETURN(const int quarter, Half(number / 2));
  return quarter;
}

TEST(StatusTest, MacrosPassOnTheFirstError) {
  EXPECT_EQ(Quarter(12).value_or(0), 3);
  EXPECT_EQ(Message(Quarter(7).status()), "7 is odd");
  EXPECT_EQ(Message(Quarter(6).status()), "3 is odd");
}

}  // namespace
}  // namespace noworse
