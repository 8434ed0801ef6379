#include <algorithm>

#include "base/text.h"
#include "config/include.h"
#include "config/vocabulary.h"
#include "config/yaml.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::UnorderedElementsAreArray;

class SchemaTest : public ::testing::Test {
 protected:
  // The keys of the object, or the items of the array, at a JSON pointer.
  std::vector<std::string> Listed(std::string_view pointer) const {
    const YamlNode* node = &schema_;
    for (const std::string_view key : Split(pointer.substr(1), '/')) {
      const auto child = std::ranges::find(node->children, key, &YamlNode::key);
      if (child == node->children.end()) return {};
      node = &*child;
    }
    std::vector<std::string> listed;
    listed.reserve(node->children.size());
    for (const YamlNode& child : node->children)
      listed.push_back(node->shape == YamlNode::Shape::kMapping ? child.key : child.text);
    return listed;
  }

  void ExpectKeys(std::string_view object, std::span<const std::string_view> keys) const {
    EXPECT_THAT(Listed(Cat(object, "/properties")), UnorderedElementsAreArray(keys)) << object;
    for (const std::string_view key : keys) EXPECT_THAT(manual_, HasSubstr(Cat("`", key, "`")));
  }

  template <typename Words>
  void ExpectWords(std::string_view object, std::string_view key, const Words& words) const {
    std::vector<std::string> texts;
    for (const auto& word : words) {
      EXPECT_THAT(manual_, HasSubstr(Cat("`", texts.emplace_back(word.text), "`")));
    }
    EXPECT_THAT(Listed(Cat("/definitions/", object, "/properties/", key, "/enum")),
                UnorderedElementsAreArray(texts))
        << key;
  }

 private:
  // JSON is YAML.
  const YamlNode schema_ =
      ParseYaml("schema", Contents(SourcePath("schema/noworse.schema.json"))).value();
  const std::string manual_ =
      Contents(SourcePath("docs/rules.md")) + Contents(SourcePath("docs/formats/json.md"));
};

TEST_F(SchemaTest, ItAndTheManualHaveTheLoadersKeys) {
  ExpectKeys("", vocabulary::kFileKeys);
  ExpectKeys("/definitions/baselines", vocabulary::kBaselinesKeys);
  ExpectKeys("/definitions/source", vocabulary::kSourceKeys);
  ExpectKeys("/definitions/json", vocabulary::kJsonKeys);
  ExpectKeys("/definitions/jsonMetric", vocabulary::kJsonMetricKeys);
  ExpectKeys("/definitions/include", vocabulary::kIncludeKeys);
  ExpectKeys("/definitions/rule", vocabulary::kRuleKeys);
  ExpectKeys("/definitions/override", vocabulary::kOverrideKeys);
  ExpectKeys("/definitions/includeOverride", vocabulary::kIncludeOverrideKeys);
  ExpectKeys("/definitions/against", vocabulary::kAgainstKeys);
  ExpectKeys("/definitions/waiver", vocabulary::kWaiverKeys);
}

TEST_F(SchemaTest, ItAndTheManualHaveTheLoadersWords) {
  ExpectWords("source", "group_by", vocabulary::kGroupings);
  ExpectWords("source", "decimal_mark", vocabulary::kDecimalMarks);
  ExpectWords("include", "severity", vocabulary::kRuleSeverities);
  ExpectWords("rule", "ratchet", vocabulary::kRatchets);
  ExpectWords("rule", "aggregate", vocabulary::kAggregates);
  ExpectWords("rule", "on_added", vocabulary::kSeverities);
  ExpectWords("rule", "on_removed", vocabulary::kSeverities);
  ExpectWords("rule", "better", vocabulary::kDirections);
  ExpectWords("rule", "noise", vocabulary::kNoiseModes);
  ExpectWords("rule", "severity", vocabulary::kRuleSeverities);
  ExpectWords("rule", "optional", vocabulary::kBooleans);
  ExpectWords("override", "severity", vocabulary::kSeverities);
  ExpectWords("includeOverride", "severity", vocabulary::kSeverities);
}

TEST_F(SchemaTest, ItAndTheManualHaveThePacks) {
  std::vector<vocabulary::Word<bool>> packs;
  for (const EmbeddedFile& pack : EmbeddedPacks()) packs.push_back({.text = PackName(pack)});
  ExpectWords("include", "pack", packs);
}

}  // namespace
}  // namespace noworse::testing
