#include "io/json.h"

#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "support/files.h"

namespace noworse::json_test {
namespace {

using ::testing::HasSubstr;

std::string Visit(std::string text, const std::function<absl::Status(Json)>& visit) {
  absl::StatusOr<Input> input = Input::FromString("f", std::move(text));
  return Message(VisitJson(*input, "k", visit));
}

// The numbers under "k" in each document, or the error.
std::string Numbers(std::string text) {
  std::string numbers;
  const std::string error = Visit(std::move(text), [&](Json root) -> absl::Status {
    ASSIGN_OR_RETURN(const JsonRange items, root["k"].Items());
    for (const Json item : items) {
      ASSIGN_OR_RETURN(const double value, item.Number());
      numbers += std::isnan(value) ? "nan;" : absl::StrFormat("%g;", value);
    }
    return absl::OkStatus();
  });
  return error.empty() ? numbers : error;
}

TEST(JsonTest, ReadsNonFiniteNumbersInAnySpelling) {
  EXPECT_EQ(Numbers(R"({"k": [1.5e3, NaN, -NaN, Infinity, -Infinity]})"), "1500;nan;nan;inf;-inf;");
  for (const std::string_view word : {"nan", "-nan", "NAN", "Nan"}) {
    EXPECT_EQ(Numbers(Cat(R"({"s": "\"nan", "k": [)", word, ", 2]}")), "nan;2;") << word;
  }
  for (const std::string_view word : {"inf", "INF", "infinity", "INFINITY", "InfInity"}) {
    EXPECT_EQ(Numbers(Cat(R"({"k": [)", word, ", -", word, "]}")), "inf;-inf;") << word;
  }
}

TEST(JsonTest, KeepsStringsAndCountsLinesPastEscapes) {
  const std::string text =
      "{\"a\\u00e9\": \"x\\ny\\\"\", \"b\": \"inf\", \"c\": inf,\n\"k\": true}";
  const std::string error = Visit(text, [](Json root) {
    EXPECT_EQ(root["a\u00e9"].text(), "x\ny\"");
    EXPECT_EQ(root["b"].text(), "inf");
    EXPECT_EQ(root.Members()->size(), 4);
    EXPECT_FALSE(root["no"]["such"].present());
    return root["k"].Number().status();
  });
  EXPECT_EQ(error, "f:2: expected a number in \"k\", found true");
}

TEST(JsonTest, FindsEveryDocumentInALog) {
  EXPECT_EQ(Numbers("[ 50%] Built\n{\"level\": 1}\n{\"a\" b}\n{\n\"k\": [1]}{\"k\": [2]}\ndone\n"),
            "1;2;");
  EXPECT_EQ(Numbers("window.DATA = {\"k\": [3]};"), "3;");
}

TEST(JsonTest, RefusesWhatIsBroken) {
  EXPECT_EQ(Numbers("{\"k\": [1,\n2\n"),
            "f:2: the JSON is cut off; check that the command that writes it finished");
  EXPECT_THAT(Numbers("{\"k\": [1]}\n{\"other\": 1,\n"), HasSubstr("f:2: the JSON is cut off"));
  EXPECT_THAT(Numbers("{\"k\": [1]}\n{\"k\": \"ab"), HasSubstr("f:2: the JSON is cut off"));
  EXPECT_EQ(Numbers("{\"k\":\n[1, x]}"), "f:2: not valid JSON at \"x]}\": invalid value");
  EXPECT_THAT(Numbers("{\"k\": [1]}\n, 2]}"), HasSubstr("f:2: not valid JSON"));
  EXPECT_THAT(Numbers("x\n\"k\": [1]}\n{\"k\": [2]}"), HasSubstr("f:2: \"k\" stands outside"));
  EXPECT_EQ(Numbers("{\"a\": 1}"), "f:1: expected a JSON document with the key \"k\"");
  EXPECT_EQ(Numbers("{\"a\": {\"k\": 1}}"), "f:1: \"k\" is missing; expected an array");
}

TEST(JsonTest, RefusesARepeatedKeyOnlyWhenItIsAskedFor) {
  EXPECT_EQ(Numbers("{\"a\": 1, \"a\": 2, \"k\": [1]}"), "1;");
  EXPECT_EQ(Numbers("{\"k\": [1],\n\"k\": [2]}"),
            "f:2: the key \"k\" comes twice in one object; remove one");
}

TEST(JsonTest, HandsOverTheItemsOfTheRootsListAndKeepsTheRest) {
  absl::StatusOr<Input> input = Input::FromString(
      "f", R"({"j": [{"n": 0}], "k": [{"n": 1, "k": [{}]}, 7, {"n": 2}], "late": nan})");
  std::string seen;
  const auto visit = [&](Json root) {
    seen += Cat((*root["j"].Items()->begin())["n"].text(), (*root["k"].Items()->begin()).text());
    EXPECT_EQ(root["k"].Items()->size(), 1);
    return absl::OkStatus();
  };
  const auto visit_item = [&](Json item) {
    seen += item["n"].text();
    return absl::OkStatus();
  };
  EXPECT_EQ(Message(VisitJson(*input, "k", visit, visit_item)), "");
  EXPECT_EQ(seen, "1207");
}

TEST(JsonTest, ParsesOneDocumentOfAnyShapeAndNothingAfterIt) {
  const auto items = [](std::string text) {
    std::string found;
    const absl::Status status = ParseJson("f", std::move(text), [&](Json root) {
      return ForEachItem(root, [&](Json item) {
        found += item.text();
        return absl::OkStatus();
      });
    });
    return status.ok() ? found : Message(status);
  };
  EXPECT_EQ(items(" [1, \"a\", false]\n"), "1afalse");
  // Under ASan, this shows that nothing before the text's first byte is read.
  EXPECT_THAT(items("9"), HasSubstr("f:1: expected an array, found"));
  EXPECT_EQ(items("\n{}"), "f:2: expected an array, found an object");
  EXPECT_EQ(items("[1]\n[2]"),
            "f:2: not valid JSON at \"[2]\": more of it follows the document's end");
  EXPECT_THAT(items("log\n[1]"), HasSubstr("f:1: not valid JSON"));
}

TEST(JsonTest, BoundsNesting) {
  EXPECT_EQ(Numbers(Cat("{\"a\":", std::string(500, '['), std::string(500, ']'), ",\"k\":[1]}")),
            "1;");
  EXPECT_THAT(Numbers(Cat("{\"k\":", std::string(limits::kNesting * 2, '['))),
              HasSubstr("more than 10,000 levels of nesting"));
}

}  // namespace
}  // namespace noworse::json_test
