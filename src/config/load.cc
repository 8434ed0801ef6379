#include "config/load.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"
#include "config/include.h"
#include "config/sections.h"
#include "io/files.h"
#include "model/glob.h"

namespace noworse {
namespace {

constexpr size_t kIncludeDepth = 16;
constexpr int64_t kExpressionBudget = 4'000'000;
constexpr size_t kIncludes = 2000;
constexpr size_t kIncludedBytes = 4 * limits::kYamlBytes;

// Roughly how many values a copy of the rule holds.
size_t PartsOf(const Rule& rule) {
  constexpr size_t kTextBytesPerPart = 100;
  size_t parts = 1 + rule.metric.size() + rule.match.size() + rule.exclude.size() +
                 rule.group.size() + rule.under.size() + rule.where.size() +
                 rule.limits.max_regression.size() + rule.message.size() / kTextBytesPerPart;
  for (const Override& other : rule.overrides) {
    parts += 1 + other.match.size() + other.group.size() + other.limits.max_regression.size();
  }
  return parts;
}

// Which ids are in use for which sources. A rule with no source uses its id for all of them.
class RuleIds {
 public:
  // The place of the rule that already has this one's id, or null when the id is now taken for it.
  const Place* Claim(const Rule& rule) {
    std::map<std::string, Place>& by_source = places_[rule.id];
    auto rival = rule.source.empty() ? by_source.begin() : by_source.find(rule.source);
    if (rival == by_source.end()) rival = by_source.find("");
    if (rival != by_source.end()) return &rival->second;
    by_source.emplace(rule.source, rule.place);
    return nullptr;
  }

  void ClaimDerived(Rule& rule) {
    const std::string stem = DeriveRuleId(rule);
    int& uses = derived_[{stem, rule.source}];
    do {
      rule.id = ++uses == 1 ? stem : absl::StrFormat("%s-%d", stem, uses);
    } while (Claim(rule) != nullptr);
  }

 private:
  std::map<std::string, std::map<std::string, Place>> places_;
  std::map<std::pair<std::string, std::string>, int> derived_;
};

absl::Status SettleRuleIds(std::vector<Rule>& rules) {
  RuleIds ids;
  for (const Rule& rule : rules) {
    const Place* rival = rule.id.empty() ? nullptr : ids.Claim(rule);
    if (rival == nullptr) continue;
    return Error("%sthe id %s is already used at %s:%d; each rule of a source needs its own",
                 rule.place.Prefix(), Quoted(rule.id), rival->file, rival->line);
  }
  for (Rule& rule : rules) {
    if (rule.id.empty()) ids.ClaimDerived(rule);
  }
  return absl::OkStatus();
}

// Counted repeats and Unicode classes let a few bytes compile to megabytes. Returns the value with
// which they overspend `budget`, or null.
const YamlNode* SpendOnExpressions(const YamlNode& node, int64_t& budget) {
  if (IsRegexText(node.text) && (Contains(node.text, "{") || Contains(Lower(node.text), "\\p"))) {
    const absl::StatusOr<Pattern> pattern = Pattern::Parse(node.text);
    budget -= pattern.ok() ? static_cast<int64_t>(pattern->CompiledSize()) : kExpressionBudget / 8;
  }
  if (budget < 0) return &node;
  for (const YamlNode& child : node.children) {
    if (const YamlNode* last = SpendOnExpressions(child, budget)) return last;
  }
  return nullptr;
}

// The version is checked before the keys, since another version may have other keys.
absl::StatusOr<YamlNode> ParseRulesFile(const std::string& path, std::string bytes,
                                        int64_t& expression_budget) {
  ASSIGN_OR_RETURN(YamlNode root, ParseYaml(path, std::move(bytes)));
  if (root.shape == YamlNode::Shape::kNothing) {
    return Error("%s:1: the rules file is empty; `noworse init` writes one to start from", path);
  }
  const auto version = std::ranges::find(root.children, "version", &YamlNode::key);
  if (version != root.children.end() && version->text != "1") {
    return Error(
        "%s:%d: this noworse reads version 1 of the rules file, not %s; write \"version: 1\", or "
        "upgrade noworse",
        path, version->line, Quoted(version->text));
  }
  if (const YamlNode* last = SpendOnExpressions(root, expression_budget)) {
    return Error("%s:%d: the regular expressions up to here are too large; use fewer repeats {n}",
                 path, last->line);
  }
  return root;
}

class ConfigLoader {
 public:
  ConfigLoader(const ConfigFileReader& read, ConfigUse use) : read_(read), use_(use) {}

  absl::StatusOr<Config> Load(const std::string& path) {
    ASSIGN_OR_RETURN(std::string bytes, read_(path));
    ASSIGN_OR_RETURN(const YamlNode root,
                     ParseRulesFile(path, std::move(bytes), expression_budget_));
    config_ = {.path = path, .folder = FolderOf(path), .files = {path}};
    Mapping top(path, root, "a rules file", vocabulary::kFileKeys);
    config_.sources = ReadSources(top);
    for (const Source& source : config_.sources) source_names_.emplace_back(source.name);
    if (use_ == ConfigUse::kWhole && config_.sources.empty()) {
      top.Fail("sources",
               "there are no \"sources\" to say which files to read; add one, such as "
               "\"sources: {bench: build/bench.json}\"");
    }
    RETURN_IF_ERROR(top.status());
    open_files_.push_back(JoinPath("", path));
    config_.rules = ReadRules(top, "");
    if (use_ == ConfigUse::kRulesOnly && config_.rules.empty()) {
      top.Fail("rules", "there are no rules, so nothing could fail; add \"rules\" or \"include\"");
    }
    RETURN_IF_ERROR(top.status());
    for (Waiver& waiver : config_.waivers) {
      const absl::Status named = SettleWaiver(waiver);
      if (!named.ok()) return Error("%s%s", waiver.place.Prefix(), Message(named));
    }
    for (Rule& rule : config_.rules) SettleSources(rule);
    for (Source& source : config_.sources) {
      source.has_changed_rule = std::ranges::any_of(config_.rules, [&](const Rule& rule) {
        return rule.changed && rule.AppliesTo(source.name);
      });
    }
    return std::move(config_);
  }

 private:
  // Its own rules and those that it includes; its waivers go straight to the config.
  std::vector<Rule> ReadRules(Mapping& top, const std::string& pack) {
    std::vector<Rule> rules;
    for (const YamlNode& item : top.List("include")) {
      if (!top.status().ok()) break;
      Mapping fields(top.file(), item, "an include", vocabulary::kIncludeKeys);
      AddForEachSource(fields, ReadInclude(fields), rules);
      top.Adopt(fields.status());
    }
    for (const YamlNode& item : top.List("rules")) {
      if (!top.status().ok()) break;
      Mapping fields(top.file(), item, "a rule", vocabulary::kRuleKeys);
      Rule rule = ReadRule(fields, source_names_);
      rule.pack = pack;
      AddForEachSource(fields, {std::move(rule)}, rules);
      top.Adopt(fields.status());
    }
    top.Adopt(SettleRuleIds(rules));
    const bool is_first_reading = waivers_read_.insert(top.file()).second;
    for (const YamlNode& item : top.List("waivers")) {
      Mapping fields(top.file(), item, "a waiver", vocabulary::kWaiverKeys);
      if (is_first_reading) config_.waivers.push_back(ReadWaiver(fields));
      top.Adopt(fields.status());
    }
    return rules;
  }

  // The names under `source`; one empty name when there are none.
  std::vector<std::string> ReadSourceNames(Mapping& fields) {
    std::vector<std::string> names;
    for (const YamlNode* value : fields.Values("source")) {
      if (use_ == ConfigUse::kRulesOnly) return {value->text};
      if (std::ranges::find(source_names_, value->text) == source_names_.end()) {
        fields.FailAt(*value, Cat("there is no source ", Quoted(value->text),
                                  SuggestFrom(value->text, source_names_, "sources")));
        break;
      }
      if (std::ranges::find(names, value->text) == names.end()) names.push_back(value->text);
    }
    if (names.empty()) names.emplace_back();
    return names;
  }

  // An included rule that names a source keeps it.
  void AddForEachSource(Mapping& fields, const std::vector<Rule>& added, std::vector<Rule>& rules) {
    const std::vector<std::string> sources = ReadSourceNames(fields);
    for (const Rule& rule : added) {
      fields.Adopt(CheckRuleMakesSense(rule));
      for (const std::string& source : rule.source.empty() ? sources : std::vector{rule.source}) {
        parts_ += PartsOf(rule);
        if (parts_ > kMostRuleParts) fields.Fail("source", kTooManyRuleParts);
        if (!fields.status().ok()) return;
        rules.emplace_back(rule).source = source;
      }
    }
  }

  std::vector<Rule> ReadInclude(Mapping& fields) {
    const std::string pack = fields.Text("pack");
    const std::string file = fields.Text("file");
    if (pack.empty() == file.empty()) {
      fields.Fail("pack", "an include takes either a \"pack\" or a \"file\"");
    }
    if (++includes_ > kIncludes || open_files_.size() > kIncludeDepth) {
      fields.Fail("file", "too many includes, or too many within each other");
    }
    if (!fields.status().ok()) return {};
    std::vector<Rule> rules =
        pack.empty() ? ReadIncludedFile(fields, file) : ReadPack(fields, pack);
    if (fields.status().ok()) TailorIncluded(fields, rules);
    // With sources ignored, a pack that serves two of them would report everything twice.
    const bool is_plain = fields.node().children.size() == (fields.Has("source") ? 2U : 1U);
    if (use_ == ConfigUse::kRulesOnly && is_plain && !plain_packs_.insert(pack).second &&
        !pack.empty()) {
      return {};
    }
    return rules;
  }

  std::vector<Rule> ReadPack(Mapping& fields, const std::string& name) {
    std::vector<std::string_view> names;
    for (const EmbeddedFile& pack : EmbeddedPacks()) {
      if (names.emplace_back(PackName(pack)) != name) continue;
      std::vector<Rule> rules =
          ReadIncludedText(fields, Cat("rules/", pack.name), std::string(pack.text), name);
      // The line that the user can act on.
      for (Rule& rule : rules) rule.place = fields.place();
      return rules;
    }
    fields.Fail("pack", Cat("there is no pack ", Quoted(name), SuggestFrom(name, names, "packs")));
    return {};
  }

  std::vector<Rule> ReadIncludedFile(Mapping& fields, const std::string& written) {
    const std::string path = JoinPath(FolderOf(fields.file()), written);
    if (std::ranges::find(open_files_, path) != open_files_.end()) {
      fields.Fail("file", Printable(Cat("the includes form a cycle: ", Join(open_files_, " > "),
                                        " > ", path)));
      return {};
    }
    absl::StatusOr<std::string> bytes = read_(path);
    if (!bytes.ok()) {
      fields.Fail("file", Printable(Cat("cannot include ", Message(bytes.status()))));
      return {};
    }
    included_bytes_ += bytes->size();
    if (included_bytes_ > kIncludedBytes) {
      fields.Fail("file", kTooManyRuleParts);
      return {};
    }
    open_files_.push_back(path);
    config_.files.push_back(path);
    std::vector<Rule> rules = ReadIncludedText(fields, path, *std::move(bytes), path);
    open_files_.pop_back();
    return rules;
  }

  std::vector<Rule> ReadIncludedText(Mapping& include, const std::string& path, std::string bytes,
                                     const std::string& pack) {
    const absl::StatusOr<YamlNode> root =
        ParseRulesFile(path, std::move(bytes), expression_budget_);
    include.Adopt(root.status());
    if (!root.ok()) return {};
    Mapping top(path, *root, "a rules file", vocabulary::kFileKeys);
    for (const std::string_view key : {"sources", "baselines"}) {
      if (!top.Has(key)) continue;
      top.Fail(key, Cat("an included file holds only rules, includes and waivers; move \"", key,
                        "\" to ", config_.path));
    }
    std::vector<Rule> rules = ReadRules(top, pack);
    include.Adopt(top.status());
    return rules;
  }

  // Where sources are ignored, a waiver for one of several excuses nothing.
  absl::Status SettleWaiver(Waiver& waiver) const {
    RETURN_IF_ERROR(CheckNamesARule(waiver.rule, config_.rules));
    if (use_ == ConfigUse::kRulesOnly) {
      if (config_.sources.size() < 2) waiver.source.clear();
      return absl::OkStatus();
    }
    for (const Pattern& source : waiver.source)
      RETURN_IF_ERROR(config_.Select({source.text()}).status());
    return absl::OkStatus();
  }

  void SettleSources(Rule& rule) const {
    for (Condition& condition : rule.where) {
      if (condition.source == rule.source) condition.source.clear();
    }
    if (use_ == ConfigUse::kRulesOnly) rule.source.clear();
  }

  const ConfigFileReader& read_;
  const ConfigUse use_;
  Config config_;
  std::vector<std::string_view> source_names_;
  std::vector<std::string> open_files_;  // Each included by the one before it.
  std::set<std::string> waivers_read_;
  std::set<std::string> plain_packs_;
  size_t includes_ = 0;
  size_t included_bytes_ = 0;
  size_t parts_ = 0;
  int64_t expression_budget_ = kExpressionBudget;
};

}  // namespace

absl::StatusOr<Config> LoadConfig(const std::string& path, const ConfigFileReader& read,
                                  ConfigUse use) {
  return ConfigLoader(read, use).Load(path);
}

}  // namespace noworse
