#include "judge/check/resolve.h"

#include <algorithm>

#include "base/text.h"
#include "config/sections.h"
#include "judge/check/aggregate.h"
#include "judge/check/metric_choice.h"
#include "judge/check/name_matcher.h"
#include "judge/check/touched.h"
#include "judge/check/vanished.h"
#include "judge/compare/faults.h"
#include "judge/compare/function_name.h"

namespace noworse {
namespace {

std::string AtRule(const Rule& rule, std::string_view text) {
  if (rule.place.file.empty() && rule.pack.empty()) return Cat("--", rule.id, ": ", text);
  return Cat(rule.place.Prefix(), "rule ", Quoted(rule.id), ": ", text);
}

NameFilter FilterOf(const Rule& rule) { return {rule.match, rule.group, rule.exclude}; }
NameFilter FilterOf(const Override& other) { return {other.match, other.group, {}, false}; }

std::vector<std::string> TextsOf(const Patterns& patterns) {
  std::vector<std::string> texts(patterns.size());
  std::ranges::transform(patterns, texts.begin(), &Pattern::text);
  return texts;
}

// A linter's rule or file may have no findings. A rule for all metrics of all sources must still
// find its names somewhere.
bool MayMatchNothing(const Rule& rule, const Comparison& comparison) {
  return comparison.current().Has(&KindPolicy::missing_is_zero) &&
         (!rule.source.empty() || !rule.metric.empty() ||
          (rule.match.empty() && rule.group.empty()));
}

// Any benchmark may be the only one with a metric. Only the first shard knows the removed names.
bool MayApplyElsewhere(const Rule& rule, const Share& share) {
  if (rule.match.empty()) return !share.shard.is_whole() && !rule.optional;
  const auto selects = [&](const std::string& name) { return MatchesAny(rule.match, name); };
  return !share.shard.is_first() || std::ranges::any_of(share.elsewhere, selects);
}

Callers CallersOf(const Rule& rule) {
  if (rule.under.empty()) return nullptr;
  return [under = rule.under](std::string_view name) { return MatchesSymbol(under, name); };
}

Terms TermsFor(const Check& check, const Limits& written, Severity severity) {
  const Rule& rule = *check.rule;
  Limits limits = Fitting(written, rule.limits, check.table->metric());
  if (check.scope == Selection::Scope::kBounds) limits.max_regression.clear();
  if (check.scope == Selection::Scope::kRegression) limits.max = limits.min = std::nullopt;
  Terms terms = {.severity = severity};
  // Without a baseline, a ratchet would hold old code to the bound.
  const Selection& series = check.parts ? *check.parts : check;
  const bool applies = rule.ratchet == Ratchet::kOff || series.comparison->has_baseline();
  if (applies && severity != Severity::kIgnore)
    terms.limits = LimitsOf(limits, check.better, rule.ratchet);
  if (limits.ignore_below) terms.ignore_below = limits.ignore_below->value;
  return terms;
}

// Why a rule has nothing to judge in a source.
struct Idle {
  enum class Cause : uint8_t { kSelectsNothing, kVanished };

  Cause cause;
  std::string why;
};

// What a rule found to judge, over all sources.
struct Use {
  bool is_here = false;
  bool may_be_elsewhere = false;  // In another shard.
  std::optional<std::string> why_idle;
};

Idle SelectsNothing(std::string why) { return {Idle::Cause::kSelectsNothing, std::move(why)}; }

// What a rule looks at in one source.
struct Target {
  ComparisonPtr comparison;
  ComparisonPtr pairs;
  std::vector<const MetricTable*> tables;
  ItemSet items;
  std::shared_ptr<const ChangedLines> change;
};

class Resolver {
 public:
  Resolver(std::span<const Rule> rules, std::span<const ComparedSource> sources,
           const ResolveOptions& options)
      : rules_(rules), sources_(sources), options_(options) {}

  Resolution Finish() && {
    for (const ComparedSource& source : sources_) Passes(CheckProfiles(*source.comparison));
    for (const Rule& rule : rules_) {
      if (!rule.changed || !(options_.skip_changed || IgnoresEveryName(rule)))
        ApplyEverywhere(rule);
    }
    for (const auto& [pack, why] : idle_packs_) {
      if (why) AddProblem(*why, true);
    }
    for (const Resolution::Application& each : resolution_.applications)
      WarnOfUngatedUnits(*each.rule,
                         *std::ranges::find(sources_, each.source, &ComparedSource::name));
    return std::move(resolution_);
  }

 private:
  void AddProblem(std::string text, bool in_rule) {
    Resolution::Problem problem = {std::move(text), in_rule};
    if (std::ranges::count(resolution_.problems, problem) == 0)
      resolution_.problems.push_back(std::move(problem));
  }

  bool Passes(const absl::Status& status) {
    if (!status.ok()) AddProblem(Message(status), false);
    return status.ok();
  }

  void ApplyEverywhere(const Rule& rule) {
    Use use;
    for (const ComparedSource& source : sources_) {
      if (source.only_joined || !rule.AppliesTo(source.name())) continue;
      const absl::StatusOr<std::optional<Idle>> result = Apply(rule, source);
      const std::optional<Idle> idle = result.value_or(std::nullopt);
      if (idle && MayApplyElsewhere(rule, source.comparison->sides().share)) {
        use.may_be_elsewhere = true;
        NoteUse(rule, source.name(), std::nullopt);
        continue;
      }
      if (idle && idle->cause == Idle::Cause::kSelectsNothing) {
        use.why_idle = AtRule(rule, Cat("it selects nothing: ", idle->why));
        continue;
      }
      // What is gone from one source is missed whatever the others have.
      if (idle) {
        resolution_.idle.push_back(AtRule(rule, idle->why));
        NoteUse(rule, source.name(), resolution_.idle.back());
        continue;
      }
      use.is_here = true;
      NoteUse(rule, source.name(), std::nullopt);
      if (!result.ok()) AddProblem(AtRule(rule, Message(result.status())), true);
    }
    CheckHasUse(rule, use);
  }

  void CheckHasUse(const Rule& rule, const Use& use) {
    // A rule for all sources may have its use in one that is not here.
    const bool sees_all = !rule.source.empty() || !options_.other_sources;
    if (!use.is_here && use.may_be_elsewhere && sees_all && !rule.optional)
      resolution_.lacks.push_back(AtRule(rule, "it selects nothing in any shard"));
    if (use.is_here || use.may_be_elsewhere) {
      NoteUse(rule, rule.source, std::nullopt);
      if (sees_all) CheckEveryMetricIsKnown(rule);
    } else if (use.why_idle) {
      if (sees_all) NoteUse(rule, rule.source, use.why_idle);
      resolution_.idle.push_back(*use.why_idle);
    }
  }

  // An optional rule may be idle as long as another rule of its pack is not.
  void NoteUse(const Rule& rule, const std::string& source,
               const std::optional<std::string>& why_idle) {
    if (why_idle && !rule.optional) AddProblem(*why_idle, true);
    if (rule.pack.empty() && rule.optional) return;
    const auto pack = idle_packs_.try_emplace({rule.pack, source}, why_idle).first;
    if (!why_idle || !rule.optional) pack->second.reset();
  }

  // A rule for all sources may name a metric for each, but none that no source has.
  void CheckEveryMetricIsKnown(const Rule& rule) {
    if (!rule.source.empty() || rule.optional) return;
    const auto is_split = [](const ComparedSource& source) {
      return !source.comparison->sides().share.shard.is_whole();
    };
    for (const Pattern& pattern : rule.metric) {
      const auto has_metric = [&](const ComparedSource& source) {
        return std::ranges::any_of(source.comparison->tables(), [&](const MetricTable& table) {
          return pattern.Matches(table.metric().name);
        });
      };
      if (std::ranges::any_of(sources_, has_metric)) continue;
      if (std::ranges::any_of(sources_, is_split)) {
        resolution_.lacks.push_back(
            AtRule(rule, Cat("no shard has the metric ", Quoted(pattern.text()))));
      } else {
        AddProblem(AtRule(rule, NoSuchMetric(*sources_.back().comparison, pattern.text())), true);
      }
    }
  }

  // A floor that selects by its unit keeps the percentage beside it from the other metrics.
  void WarnOfUngatedUnits(const Rule& rule, const ComparedSource& source) {
    const std::vector<Amount>& amounts = rule.limits.max_regression;
    const auto percent = std::ranges::find(amounts, Amount::Form::kRelative, &Amount::form);
    if (rule.optional || percent == amounts.end()) return;
    std::vector<std::string> ungated;
    for (const MetricTable* table : LeftOutByUnit(rule, *source.For(rule))) {
      const auto gates = [&](const Check& check) {
        return check.comparison->sides().source == source.name() &&
               check.table->metric().name == table->metric().name;
      };
      if (std::ranges::none_of(resolution_.checks, gates))
        ungated.push_back(Quoted(table->metric().name));
    }
    if (ungated.empty()) return;
    AddOnce(resolution_.warnings,
            AtRule(rule, Cat("it takes only the metrics that fit ", rule.units[0].text,
                             ", and no rule gates ", Join(ungated, ", "),
                             "; say which with `metric`, where '*' holds all to ", percent->text)));
  }

  bool CanCompare(const Rule& rule, const ComparedSource& source) {
    const Comparison& comparison = *source.For(rule);
    if (!Passes(CheckProfiles(comparison))) return false;
    if (comparison.has_baseline()) {
      if (rule.on_removed) return true;
      const auto [known, is_new] = same_programs_.try_emplace(&comparison);
      if (is_new) known->second = Passes(CheckSameProgram(comparison));
      return known->second;
    }
    if (!rule.NeedsBaseline() || source.may_lack_baseline) return true;
    const std::string& origin = comparison.sides().origin();
    return Passes(Error(
        "source %s has no baseline%s%s; %s, or pass --allow-missing-baseline%s",
        Quoted(source.name()), origin.empty() ? "" : ": ", origin,
        rule.against ? "record one there" : "make one with `noworse accept` or `noworse record`",
        options_.has_testbed ? " (give each the same --testbed)" : ""));
  }

  const NameMatcher& MatcherOf(const Comparison& comparison) {
    if (const auto found = matchers_.find(&comparison); found != matchers_.end())
      return found->second;
    std::vector<NameFilter> filters;
    for (const Rule& rule : rules_) {
      if (!rule.AppliesTo(comparison.sides().source)) continue;
      filters.push_back(FilterOf(rule));
      for (const Override& other : rule.overrides) filters.push_back(FilterOf(other));
    }
    return matchers_.try_emplace(&comparison, comparison, filters).first->second;
  }

  // Sets the target's items.
  std::optional<Idle> MatchNames(const Rule& rule, Target& target) {
    const Comparison& comparison = *target.comparison;
    const NameMatcher& matcher = MatcherOf(comparison);
    target.items = matcher.Select(FilterOf(rule));
    if (MayMatchNothing(rule, comparison)) return std::nullopt;
    if (target.items.empty()) return SelectsNothing(matcher.ExplainNothing(FilterOf(rule)));
    if (comparison.sides().partial) return std::nullopt;

    if (!rule.on_removed) {
      const Vanished vanished = FindVanished(rule, comparison, matcher, target.items);
      if (!vanished.loss.empty()) return Idle{Idle::Cause::kVanished, vanished.loss};
      for (const std::string& text : vanished.warnings)
        AddOnce(resolution_.warnings, AtRule(rule, text));
    }
    for (const Override& other : rule.overrides) {
      if (rule.source.empty() || rule.optional || !matcher.Select(FilterOf(other)).empty())
        continue;
      AddOnce(resolution_.warnings,
              AtRule(rule, "an override is unused: " + matcher.ExplainNothing(FilterOf(other))));
    }
    return std::nullopt;
  }

  absl::StatusOr<Holding> EvaluateWhere(const Rule& rule, const Comparison& own,
                                        const ItemSet& items) const {
    Holding holding = {items, items};
    for (const Condition& condition : rule.where) {
      const bool joins = !condition.source.empty() && condition.source != own.sides().source;
      if (joins && options_.skip_joins) continue;
      const auto joined = std::ranges::find(sources_, condition.source, &ComparedSource::name);
      if (joins && joined == sources_.end())
        return Error("where: %s: source %s was not read", condition.text, Quoted(condition.source));
      RETURN_IF_ERROR(Narrow(condition, own, joins ? *joined->comparison : own, items, holding));
    }
    return holding;
  }

  // Rules on one metric share its table and its noise model, and what those have worked out.
  Selection Select(const Rule& rule, const Target& target, const MetricTable& table,
                   const ItemSet& items) {
    const auto [entry, is_new] = selections_.try_emplace({&table, TextsOf(rule.under)});
    if (is_new)
      entry->second = Selection::Of(target.comparison, table, CallersOf(rule), target.pairs);
    Selection selection = entry->second;
    selection.items = items;
    selection.better = DirectionOf(rule, table.metric());
    selection.direction_assumed &= !rule.better;
    selection.weigh_noise = rule.weigh_noise;
    return selection;
  }

  absl::StatusOr<std::vector<Selection>> SelectAll(const Rule& rule, const Target& target,
                                                   const Holding& holding) {
    const auto holds = [&](Item item) { return holding.OnEitherSide(item); };
    const ItemSet items = rule.where.empty() ? target.items : target.items.Where(holds);
    std::vector<Selection> selections;
    for (const MetricTable* table : target.tables) {
      Selection selection = Select(rule, target, *table, items);
      // With `on_removed: fail`, each series that lost the metric is a failure instead.
      if (rule.on_removed != Severity::kFail &&
          (!target.comparison->sides().partial || !rule.metric.empty()))
        RETURN_IF_ERROR(CheckNotLost(selection));
      if (rule.aggregate == Aggregate::kNone) {
        selections.push_back(std::move(selection));
      } else {
        ASSIGN_OR_RETURN(const std::vector<Selection> wholes, Aggregated(rule, selection, holding));
        selections.insert(selections.end(), wholes.begin(), wholes.end());
      }
    }
    return selections;
  }

  absl::Status NarrowToChange(const Rule& rule, const ComparedSource& source, Target& target) {
    if (!source.change.ok())
      return Error("`changed` needs the change's lines: %s", Message(source.change.status()));
    const ChangedLines& change = **source.change;
    RETURN_IF_ERROR(CheckSeesChange(rule, *target.comparison, change));
    if (!HasLines(*target.comparison)) {
      target.items = target.items.Intersect(TouchedFunctions(*target.comparison, change));
      return absl::OkStatus();
    }
    std::vector<std::string> spared;
    ASSIGN_OR_RETURN(target.comparison, OfTouchedLines(*target.comparison, change,
                                                       rule.spare_untested ? &spared : nullptr));
    std::erase_if(spared, [&](const std::string& path) { return MatchesAny(rule.exclude, path); });
    if (!spared.empty())
      AddOnce(resolution_.warnings,
              Cat("the change edits lines that had no test before and have none now, in ",
                  Join(spared, ", ")));
    Retarget(rule, target);
    return absl::OkStatus();
  }

  absl::Status NarrowToLost(const Rule& rule, const ComparedSource& source, Target& target) {
    if (!target.comparison->current().HasKind(Kind::kCoverage))
      return Error("`was_covered` needs a coverage report");
    ASSIGN_OR_RETURN(
        target.comparison,
        OfLostLines(*target.comparison, source.change.ok() ? source.change->get() : nullptr));
    Retarget(rule, target);
    return absl::OkStatus();
  }

  // To be called when the target has been given a narrower comparison.
  void Retarget(const Rule& rule, Target& target) {
    narrowed_.push_back(target.comparison);
    for (const MetricTable*& table : target.tables)
      table = target.comparison->FindTable(table->metric().name);
    std::erase(target.tables, nullptr);
    target.items = MatcherOf(*target.comparison).Select(FilterOf(rule));
  }

  absl::StatusOr<std::optional<Idle>> Apply(const Rule& rule, const ComparedSource& source) {
    const ComparisonPtr& comparison = source.For(rule);
    if (rule.aggregate != Aggregate::kNone && !comparison->sides().share.elsewhere.empty())
      return Error(
          "`aggregate` needs all of the source's benchmarks, and only some were measured here");
    const auto tables = ChooseMetrics(rule, *comparison);
    if (tables.ok() && tables->is_none()) return SelectsNothing(tables->why_none);
    if (!CanCompare(rule, source)) return std::nullopt;
    RETURN_IF_ERROR(tables.status());
    Target target = {comparison, comparison == source.comparison ? source.pairs : nullptr,
                     tables->value};
    target.change = source.change.value_or(nullptr);
    if (std::optional<Idle> idle = MatchNames(rule, target)) return idle;
    if (rule.changed) RETURN_IF_ERROR(NarrowToChange(rule, source, target));
    if (rule.was_covered) RETURN_IF_ERROR(NarrowToLost(rule, source, target));
    return ApplyTo(rule, target);
  }

  absl::StatusOr<std::optional<Idle>> ApplyTo(const Rule& rule, const Target& target) {
    const Comparison& comparison = *target.comparison;
    const bool may_be_empty = rule.changed || (rule.was_covered && comparison.has_baseline()) ||
                              MayMatchNothing(rule, comparison);
    Holding holding = {target.items, target.items};
    if (!target.items.empty()) {
      ASSIGN_OR_RETURN(holding, EvaluateWhere(rule, comparison, target.items));
    }
    ASSIGN_OR_RETURN(std::vector<Selection> selections, SelectAll(rule, target, holding));
    const std::string why_none =
        rule.where.empty() && !may_be_empty && !rule.was_covered ? WhyNoValue(selections) : "";
    if (why_none.empty())
      resolution_.applications.push_back({&rule, comparison.sides().source, may_be_empty});
    for (Selection& selection : selections) {
      Faults faults = FindFaults(*selection.table, selection.items);
      for (std::string& error : faults.errors) AddProblem(std::move(error), false);
      for (std::string& warning : faults.warnings)
        AddOnce(resolution_.warnings, std::move(warning));
      if (why_none.empty()) AddChecks(rule, target, std::move(selection), holding);
    }
    if (why_none.empty()) return std::nullopt;
    return SelectsNothing(rule.under.empty() ? why_none
                                             : Cat("nothing that it matches is called under ",
                                                   ListPatterns(rule.under)));
  }

  void AddChecks(const Rule& rule, const Target& target, Selection selection,
                 const Holding& holding) {
    Check check = {std::move(selection), &rule, resolution_.applications.size() - 1};
    check.change = target.change;
    check.tested = check.parts ? check.items : check.items.Intersect(holding.in_baseline);
    check.terms.push_back(TermsFor(check, rule.limits, rule.severity));
    for (const Override& other : check.parts ? std::span<const Override>() : rule.overrides) {
      check.terms.push_back(TermsFor(check, other.limits, other.severity.value_or(rule.severity)));
      check.terms.back().items = MatcherOf(*check.comparison).Select(FilterOf(other));
    }
    if (check.parts)
      resolution_.checks.push_back({*check.parts, &rule, check.application, {}, {{}}, true});
    resolution_.checks.push_back(std::move(check));
  }

  std::span<const Rule> rules_;
  std::span<const ComparedSource> sources_;
  const ResolveOptions& options_;
  Resolution resolution_;
  std::vector<ComparisonPtr> narrowed_;  // They outlive the keys below that point into them.
  std::map<const Comparison*, NameMatcher> matchers_;
  std::map<const Comparison*, bool> same_programs_;
  std::map<std::pair<const MetricTable*, std::vector<std::string>>, Selection> selections_;
  // By pack and source: why its optional rules selected nothing, until one of them does.
  std::map<std::pair<std::string, std::string>, std::optional<std::string>> idle_packs_;
};

}  // namespace

const ComparisonPtr& ComparedSource::For(const Rule& rule) const {
  const auto found = rule.against ? against.find(*rule.against) : against.end();
  return found != against.end() ? found->second : comparison;
}

const Terms& Check::TermsOf(Item item) const {
  size_t index = terms.size() - 1;
  while (index > 0 && !terms[index].items.Contains(item)) --index;
  return terms[index];
}

bool Check::Ignores(Item item, const Values& values) const {
  const double least = TermsOf(item).ignore_below;
  return std::fmax(values.baseline, values.current) < least &&
         (!weigh_noise || !table->IsExactInCounts(item) ||
          table->InCounts().At(item).current < least);
}

bool Check::IsWorse(Item item, const Values& values) const {
  const std::vector<NamedLimit>& limits = TermsOf(item).limits;
  if (limits.empty()) return ChangeOf(values, better) == Change::kRegressed;
  return std::ranges::any_of(
      limits, [&](const Limit& limit) { return limit.IsWorse(values.current, values.baseline); });
}

Severity Check::SeverityOfMembership(Item item) const {
  const Change membership = table->MembershipOf(item);
  if (membership == Change::kUnchanged) return Severity::kIgnore;
  if (membership == Change::kAdded) return rule->on_added.value_or(Severity::kIgnore);
  // Functions come and go. A benchmark that does, a row that lost one value, or a file that left a
  // coverage report but not the project, is worth a look.
  const Kind kind = table->metric().kind;
  const bool has_row = comparison->CurrentRow(item) != kNoRow;
  const bool is_odd = PolicyOf(kind).is_workload || (kind == Kind::kCode && has_row) ||
                      (kind == Kind::kCoverage && !has_row &&
                       comparison->current().IsInProject((*comparison)[item].name));
  return rule->on_removed.value_or(is_odd ? Severity::kWarn : Severity::kIgnore);
}

absl::Status Resolution::MeasurementStatus() const {
  std::vector<std::string_view> texts;
  for (const Problem& problem : problems) {
    if (!problem.in_rule) texts.push_back(problem.text);
  }
  return texts.empty() ? absl::OkStatus() : Error("%s", Join(texts, "\n"));
}

Resolution Resolve(std::span<const Rule> rules, std::span<const ComparedSource> sources,
                   const ResolveOptions& options) {
  return Resolver(rules, sources, options).Finish();
}

Resolution ResolveAlone(std::span<const Rule> rules, const ComparisonPtr& comparison) {
  const ComparedSource source = {.comparison = comparison, .may_lack_baseline = true};
  return Resolve(rules, {&source, 1}, kAlone);
}

}  // namespace noworse
