#include "weakening/config_edits.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.h"
#include "config/vocabulary.h"
#include "io/files.h"
#include "model/units.h"
#include "weakening/overlap.h"
#include "weakening/rule_edits.h"

namespace noworse {
namespace {

std::string DescribeMeasure(const MeasureSettings& measure) {
  std::vector<std::string_view> parts = {measure.command};
  if (!measure.harness.empty()) parts.push_back(measure.harness);
  if (!measure.prepare.empty()) parts.push_back(measure.prepare);
  parts.insert(parts.end(), measure.instruments.begin(), measure.instruments.end());
  return Join(parts, ", ");
}

// Every setting of a source by which any change alters what is measured or compared with.
std::vector<std::pair<std::string_view, std::string>> SourceSettings(const Source& source) {
  std::vector<std::string> files;
  files.reserve(source.files.size());
  for (const std::string& file : source.files) files.push_back(JoinPath("", file));
  std::vector<std::string> renames;
  renames.reserve(source.rename.size());
  for (const auto& [from, to] : source.rename) renames.push_back(Cat(from, " to ", to));
  const StoreSettings& store = source.baselines;
  const std::string_view mark =
      source.decimal_mark ? vocabulary::WordFor(vocabulary::kDecimalMarks, *source.decimal_mark)
                          : "";
  return {{"files", DescribeList(std::move(files))},
          {"group_by", source.group_by_file ? "file" : ""},
          {"format", source.format},
          {"json", source.json.text},
          {"columns", Join(source.columns, ", ")},
          {"name_column", source.name_column},
          {"group_column", source.group_column},
          {"event", source.event},
          {"call_paths", source.call_paths ? "true" : "false"},
          {"decimal_mark", std::string(mark)},
          {"rename", DescribeList(std::move(renames))},
          {"baselines", store.branch.empty() ? Cat("dir ", JoinPath("", store.dir))
                                             : Cat("branch ", store.branch, " of ", store.remote)},
          {"baselines.history", std::to_string(store.history)},
          {"baselines.per_testbed", store.per_testbed ? "true" : "false"},
          {"setup", source.setup},
          {"run", source.run},
          {"exit_codes", absl::StrJoin(source.exit_codes, ", ")},
          {"measure", DescribeMeasure(source.measure)},
          {"together", source.together ? "true" : "false"}};
}

// Whether some change could be skipped under the paths `after`, and not under those `before`.
bool SkipsMore(const std::vector<std::string>& before, const std::vector<std::string>& after) {
  if (before.empty() || after.empty()) return !after.empty();
  const auto has_own = [](const auto& globs, const auto& others, bool exclusion) {
    return std::ranges::any_of(globs, [&](const std::string& glob) {
      return glob.starts_with('!') == exclusion && std::ranges::count(others, glob) == 0;
    });
  };
  return has_own(before, after, false) || has_own(after, before, true);
}

std::vector<Loosening> CompareSources(const Source& before, const Source& after) {
  std::vector<Loosening> found;
  const auto old = SourceSettings(before);
  const auto now = SourceSettings(after);
  for (size_t i = 0; i < old.size(); ++i) {
    if (old[i] != now[i])
      found.push_back(SettingChanged(old[i].first, old[i].second, now[i].second));
  }
  if (!Covers(after.metrics, before.metrics)) {
    found.push_back(SettingChanged("metrics", DescribePatterns(before.metrics),
                                   DescribePatterns(after.metrics)));
  }
  if (SkipsMore(before.paths, after.paths))
    found.push_back(SettingChanged("paths", DescribeList(before.paths), DescribeList(after.paths)));
  // Past that distance a regression is only inconclusive.
  if (after.baselines.max_distance < before.baselines.max_distance) {
    found.push_back(SettingChanged("baselines.max_distance",
                                   std::to_string(before.baselines.max_distance),
                                   std::to_string(after.baselines.max_distance)));
  }
  return found;
}

std::string DescribeWaiver(const Waiver& waiver) {
  std::string text = waiver.match.empty() ? "every name" : DescribePatterns(waiver.match);
  if (!waiver.source.empty()) text += " in " + DescribePatterns(waiver.source);
  if (!waiver.metric.empty()) text += ", metric " + DescribePatterns(waiver.metric);
  if (!waiver.group.empty()) text += ", group " + DescribePatterns(waiver.group);
  if (waiver.up_to) text += ", up to " + waiver.up_to->text;
  if (!waiver.until.empty()) text += ", until " + waiver.until;
  return Cat(text, " (", waiver.reason, ")");
}

std::string DescribeRule(const Rule& rule) {
  std::string limits = DescribeLimits(rule.limits);
  if (rule.metric.empty()) return limits;
  return Cat("metric: ", DescribePatterns(rule.metric), limits.empty() ? "" : ", ", limits);
}

// Which way is better for what the waiver excuses, where the rules file alone tells.
std::optional<Better> DirectionWaived(const Waiver& waiver, const Rule& rule) {
  if (rule.better) return rule.better;
  if (rule.limits.max && rule.limits.min) return std::nullopt;
  const std::string& unit = waiver.up_to->unit;
  if (rule.limits.min || IsRate(unit)) return Better::kHigher;
  if (rule.limits.max || unit == kNanoseconds || unit == kBytes) return Better::kLower;
  return std::nullopt;
}

bool RuleAppliesTo(const Rule& rule, const std::string& source) {
  return rule.source.empty() || rule.source == source;
}

class PolicyComparison {
 public:
  PolicyComparison(const Config& before, const Config& after) : before_(before), after_(after) {
    for (const Rule& rule : before.rules) ++old_uses_[rule.id];
    for (const Rule& rule : after.rules) new_rules_.emplace(rule.id, &rule);
    for (const Waiver& waiver : after.waivers) {
      const auto holds = [&](const Waiver& old) { return WaivesAsMuch(old, waiver); };
      (std::ranges::any_of(before.waivers, holds) ? kept_waivers_ : new_waivers_)
          .push_back(&waiver);
    }
  }

  std::vector<PolicyChange> Changes() && {
    for (const Rule& rule : before_.rules) CompareRule(rule);
    for (const Source& source : before_.sources) CompareSource(source);
    for (const Waiver* waiver : new_waivers_) ReportWaiver(*waiver);
    return std::move(changes_);
  }

 private:
  void Add(std::string_view kind, const std::string& subject, const Loosening& change) {
    if (!said_.emplace(subject, change.before, change.after).second) return;
    changes_.push_back({std::string(kind), subject, change.before, change.after});
  }

  bool ExcusesAsFar(const Waiver& old, const Waiver& now) const {
    if (!old.up_to || !now.up_to) return !old.up_to;
    if (old.up_to->unit != now.up_to->unit) return false;
    if (old.up_to->value == now.up_to->value) return true;
    const Better tighter = now.up_to->value < old.up_to->value ? Better::kLower : Better::kHigher;
    return std::ranges::all_of(after_.rules, [&](const Rule& rule) {
      return !now.rule.Matches(rule.id) || DirectionWaived(now, rule) == tighter;
    });
  }

  bool WaivesAsMuch(const Waiver& old, const Waiver& now) const {
    const bool lasts = old.until.empty() || (!now.until.empty() && now.until <= old.until);
    return lasts && Covers(old.rule, now.rule) && Covers(old.source, now.source) &&
           Covers(old.match, now.match) && Covers(old.metric, now.metric) &&
           Covers(old.group, now.group) && ExcusesAsFar(old, now);
  }

  void ReportWaiver(const Waiver& waiver) {
    const auto old = std::ranges::find_if(before_.waivers, [&](const Waiver& one) {
      return one.rule == waiver.rule && Covers(waiver.source, one.source) &&
             (one.match == waiver.match || one.reason == waiver.reason);
    });
    const bool is_new = old == before_.waivers.end();
    Add(is_new ? "waiver added" : "waiver widened", waiver.rule.text(),
        {is_new ? "" : DescribeWaiver(*old), DescribeWaiver(waiver)});
  }

  void CompareSource(const Source& old) {
    const Source* now = after_.FindSource(old.name);
    if (now == nullptr) return Add("source removed", old.name, {DescribeList(old.files), ""});
    for (const Loosening& change : CompareSources(old, *now))
      Add("source changed", old.name, change);
  }

  // Whether a rule of another id does all that `old` did, without coming under a waiver by that id.
  bool HasSuccessor(const Rule& old, const std::string& source) const {
    return std::ranges::any_of(after_.rules, [&](const Rule& rule) {
      const auto newly_waives = [&](const Waiver* waiver) {
        return waiver->rule.Matches(rule.id) && !waiver->rule.Matches(old.id);
      };
      return RuleAppliesTo(rule, source) && Covers(rule.match, old.match) &&
             Covers(rule.metric, old.metric) && FindRuleLoosenings(old, rule).empty() &&
             std::ranges::none_of(kept_waivers_, newly_waives);
    });
  }

  const Rule* Namesake(const Rule& old, const std::string& source) const {
    const auto [first, last] = new_rules_.equal_range(old.id);
    const auto found = std::find_if(
        first, last, [&](const auto& entry) { return RuleAppliesTo(*entry.second, source); });
    return found == last ? nullptr : found->second;
  }

  void CompareRuleOn(const Rule& old, const std::string& source) {
    const Rule* now = Namesake(old, source);
    const std::vector<Loosening> found =
        now != nullptr ? FindRuleLoosenings(old, *now) : std::vector<Loosening>();
    if ((now != nullptr && found.empty()) || HasSuccessor(old, source)) return;
    const bool stays_elsewhere = now == nullptr && new_rules_.contains(old.id);
    const std::string subject =
        stays_elsewhere || old_uses_.at(old.id) > 1 ? Cat(old.id, " on ", source) : old.id;
    if (now == nullptr) Add("rule removed", subject, {DescribeRule(old), ""});
    for (const Loosening& change : found) Add("rule loosened", subject, change);
  }

  void CompareRule(const Rule& old) {
    if (!old.source.empty() || before_.sources.empty()) return CompareRuleOn(old, old.source);
    for (const Source& source : before_.sources) CompareRuleOn(old, source.name);
  }

  const Config& before_;
  const Config& after_;
  std::map<std::string, int> old_uses_;
  std::multimap<std::string, const Rule*> new_rules_;
  std::vector<const Waiver*> kept_waivers_;
  std::vector<const Waiver*> new_waivers_;
  std::set<std::tuple<std::string, std::string, std::string>> said_;
  std::vector<PolicyChange> changes_;
};

}  // namespace

std::vector<PolicyChange> FindLoosenings(const Config& before, const Config& after) {
  return PolicyComparison(before, after).Changes();
}

}  // namespace noworse
