#include "model/pattern.h"

#include <algorithm>

#include "config/amount.h"
#include "config/random_patterns.h"
#include "support/files.h"

namespace noworse {
namespace {

using testing::ErrorOf;
using ::testing::HasSubstr;

using testing::PatternOf;
using testing::RandomPatterns;

TEST(PatternTest, MatchesGlobsAndExpressions) {
  const struct {
    std::string_view pattern, name;
    bool matches;
  } cases[] = {{"parse", "parse", true},
               {"parse", "parser", false},
               {"BM_*", "BM_Sort/8/threads:2", true},
               {"BM_*", "xBM_Sort", false},
               {"*_copy_*", "skb_copy_iter", true},
               {"a*a", "a", false},
               {"a*b*b", "ab", false},
               {"f?", "f\u00e9", true},
               {"f?", "f", false},
               {"f?*", "fa\xff", true},
               {"a.b?", "aXbc", false},
               {"BM/[0-9]*", "BM/64", true},
               {"BM/[!0-9]*", "BM/64", false},
               {"BM/[z-a]", "BM/z", true},
               {"test_sort[*]", "test_sort[100]", true},
               {"*::operator[]", "Vec::operator[]", true},
               {"operator*", "operator*", true},
               {"[unknown]", "[unknown]", true},
               {"[unknown]", "n", false},
               {"[unknown] *", "[unknown] (libc.so)", true},
               {"[*Others]", "[71 Others]", true},
               {"a\\*", "a\\b", true},
               {"/^tcp_(send|recv)/", "tcp_recvmsg", true},
               {"/copy/", "skb_copy_iter", true},
               {"/^copy/", "skb_copy_iter", false},
               {"/^a$/", "/^a$/", true},
               {"/", "/", true}};
  for (const auto& one : cases) {
    EXPECT_EQ(PatternOf(one.pattern).Matches(one.name), one.matches)
        << one.pattern << " on " << one.name;
  }
}

TEST(PatternTest, ExplainsBadPatterns) {
  EXPECT_THAT(ErrorOf(Pattern::Parse("")), HasSubstr("empty"));
  EXPECT_THAT(ErrorOf(Pattern::Parse("/a(/")), HasSubstr("missing )"));
  EXPECT_THAT(ErrorOf(Pattern::Parse("/^(?!test)/")), HasSubstr("use \"exclude\""));
}

TEST(PatternIndexTest, AgreesWithEachPatternAlone) {
  RandomPatterns random;
  Patterns patterns(400);
  std::ranges::generate(patterns, [&] { return random.Next(); });
  const PatternIndex index(patterns);
  std::vector<int> hits;
  for (size_t round = 0; round < 600; ++round) {
    const std::string name = round < 200 ? patterns[round].text() : random.Name();
    std::vector<int> expected;
    for (size_t i = 0; i < patterns.size(); ++i) {
      if (patterns[i].Matches(name)) expected.push_back(static_cast<int>(i));
    }
    index.Match(name, hits);
    std::ranges::sort(hits);
    ASSERT_EQ(hits, expected) << name;
  }
}

TEST(PatternIndexTest, StaysRightWhenTheExpressionsAreTooLargeForOneAutomaton) {
  Patterns patterns = {PatternOf("/needle/")};
  for (int i = 0; i < 12; ++i) {
    patterns.push_back(PatternOf(absl::StrFormat("/%d\\pL{200}/", i)));
  }
  std::vector<int> hits;
  PatternIndex(patterns).Match("a needle here", hits);
  EXPECT_THAT(hits, ::testing::ElementsAre(0));
}

TEST(PatternIndexTest, MayBeEmpty) {
  std::vector<int> hits = {3};
  PatternIndex({}).Match("a", hits);
  EXPECT_THAT(hits, ::testing::IsEmpty());
}

TEST(AmountTest, ConvertsToCanonicalUnits) {
  EXPECT_EQ(ParseAmount("25")->form, Amount::Form::kBare);
  EXPECT_EQ(ParseAmount("1.1 ms")->value, 1.1e6);
  EXPECT_EQ(ParseAmount("4KiB")->value, 4096);
  EXPECT_EQ(ParseAmount("2MB/s")->unit, "bytes/s");
  EXPECT_EQ(ParseAmount("3 widgets")->unit, "widgets");
  EXPECT_EQ(ParseAmount("-3")->value, -3);
  EXPECT_EQ(ParseAmount("1%")->form, Amount::Form::kAbsolute);
  EXPECT_EQ(ParseRegressionLimit("+5 %")->form, Amount::Form::kRelative);
  EXPECT_EQ(ParseRegressionLimit("2pt")->form, Amount::Form::kAbsolute);
  EXPECT_EQ(ParseRegressionLimit("2pt")->unit, "%");
}

TEST(AmountTest, RefusesWhatCouldBeMisread) {
  for (const char* text : {"", "fast", "nan", "inf", "1e999", "1,000", "2,5%", "1 000", "5%%", "<5",
                           "1.5x", "5 percent", "5% or 2ms", "1e308h", "0x10", "1.2.3"}) {
    EXPECT_FALSE(ParseAmount(text).ok()) << text;
    EXPECT_FALSE(ParseRegressionLimit(text).ok()) << text;
  }
  EXPECT_THAT(ErrorOf(ParseAmount("2pt")), HasSubstr("write a share as 2%"));
  EXPECT_THAT(ErrorOf(ParseAmount("+5%")), HasSubstr("only max_regression"));
  EXPECT_THAT(ErrorOf(ParseRegressionLimit("-5%")), HasSubstr("negative"));
}

}  // namespace
}  // namespace noworse
