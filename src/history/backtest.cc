#include "history/backtest.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "config/amount.h"
#include "judge/check/decide.h"
#include "model/units.h"

namespace noworse {
namespace {

constexpr size_t kRecordsToPersistIn = 3;

// A limit that only warns is replayed as if it could fail. With `tightest`, so is every change that
// stands clear of the noise.
std::vector<Check> AsFailures(std::vector<Check> checks, bool tightest) {
  for (Check& check : checks) {
    for (Terms& terms : check.terms) {
      terms.severity = Severity::kFail;
      for (Limit& limit : tightest ? terms.limits : std::span<NamedLimit>())
        if (limit.type == Limit::Type::kRegression) limit.percent = limit.amount = 0;
    }
  }
  return checks;
}

// The changes that a rule's limit must allow, in percent and in the metric's unit.
struct Allowance {
  double percent = 0;
  double amount = 0;
  std::set<std::string> units;
  bool falls = false;

  void Add(const Allowance& other) {
    percent = std::max(percent, other.percent);
    amount = std::max(amount, other.amount);
    units.insert(other.units.begin(), other.units.end());
    falls = falls || other.falls;
  }
};

// Rounded up to two significant digits, in the form of `like`. A change from zero, or to it, is
// past every relative limit, so then it is an amount. Empty if no one limit would do.
std::string LimitText(const Allowance& allowance, const Amount& like) {
  const bool relative =
      like.form == Amount::Form::kRelative && allowance.percent < (allowance.falls ? 99 : HUGE_VAL);
  if (!relative && allowance.units.size() > 1) return "";
  const double size = relative ? allowance.percent : allowance.amount;
  const double step = size > 0 ? std::pow(10, std::floor(std::log10(size)) - 1) : 1;
  const double rounded = std::ceil(size / step * (1 - 1e-13)) * step;
  const std::string& unit = allowance.units.empty() ? like.unit : *allowance.units.begin();
  if (relative) return absl::StrFormat("%g%%", rounded);
  if (unit == kPercent) return absl::StrFormat("%gpt", rounded);
  const std::string exact = absl::StrFormat("%g%s", rounded, unit == kBytes ? "B" : unit);
  const std::string text = ReplaceAll(ReplaceAll(FormatValue(rounded, unit), " ", ""), ",", "");
  const absl::StatusOr<Amount> read = ParseRegressionLimit(text);
  return read.ok() && read->value >= size ? text : exact;
}

// How one rule did on one record.
struct RuleResult {
  bool failed = false;
  bool persisted = false;
  bool inconclusive = false;
  Allowance allowance;
};

struct RecordResult {
  std::map<const Rule*, RuleResult> rules;
  std::string problem;
};

// Judges one record. Those of a history do not depend on one another.
class Replay {
 public:
  Replay(std::span<const Rule> rules, const RecordedSource& subject,
         std::span<const RecordedSource> all, size_t record)
      : rules_(rules), subject_(subject), all_(all), record_(record) {}

  absl::StatusOr<RecordResult> Finish() && {
    ASSIGN_OR_RETURN(const Resolution resolution, ResolveAt(record_));
    if (!resolution.problems.empty()) result_.problem = resolution.problems[0].text;
    for (const Resolution::Application& application : resolution.applications)
      result_.rules[application.rule];
    for (const bool tightest : {false, true}) {
      const std::vector<Check> checks = AsFailures(resolution.checks, tightest);
      const Violations violations = FindViolations(checks);
      for (const Outcome& outcome : Decide(violations, {}).outcomes)
        RETURN_IF_ERROR(tightest ? NoteNoise(outcome) : Tally(outcome));
    }
    return std::move(result_);
  }

 private:
  // The rules on `record`, against the baseline that the judged record had.
  absl::StatusOr<Resolution> ResolveAt(size_t record) const {
    const std::vector<Record>& records = subject_.records;
    const size_t kept = std::min<size_t>(record_, subject_.source->baselines.history);
    Baseline baseline = {
        .records = {records.begin() + (record_ - kept), records.begin() + record_}};
    if (const auto accepted = subject_.accepted.find(record_); accepted != subject_.accepted.end())
      baseline.records.push_back(accepted->second);
    std::vector<ComparedSource> sources(1);
    ASSIGN_OR_RETURN(sources[0].comparison,
                     Comparison::Make({subject_.source->name, std::move(baseline),
                                       records[record].runs, subject_.source->rename},
                                      1));
    for (const RecordedSource& other : all_) {
      if (other.source == subject_.source || other.records.empty() || !Joins(*other.source))
        continue;
      const auto same = std::ranges::find(other.records, records[record].Label(), &Record::Label);
      const Record& joined = same != other.records.end() ? *same : other.records.back();
      ASSIGN_OR_RETURN(const ComparisonPtr comparison,
                       Comparison::Make({other.source->name, {}, joined.runs}, 1));
      sources.push_back({.comparison = comparison, .only_joined = true});
    }
    return Resolve(rules_, sources, {.other_sources = true, .skip_changed = true});
  }

  bool Joins(const Source& other) const {
    return std::ranges::any_of(rules_, [&](const Rule& rule) {
      return std::ranges::count(rule.where, other.name, &Condition::source) > 0;
    });
  }

  // Whether a later record keeps at least half of the failure's change.
  static bool Keeps(const Resolution& later, const Outcome& failure) {
    const Check& failed = *failure.check;
    const Values& values = failure.violation->evidence;
    for (const Check& check : later.checks) {
      if (check.rule != failed.rule || check.only_membership ||
          check.table->metric().name != failed.table->metric().name)
        continue;
      const Item item =
          check.comparison->current().rows.Find((*failed.comparison)[failure.violation->item]);
      if (item == kNoRow || !check.table->InCurrent(item)) continue;
      return values.gain() == 0 ||
             !((check.table->At(item).current - values.baseline) / values.gain() < 0.5);
    }
    return false;
  }

  // An exact change is real however soon it is reverted. With no later record, a noisy one is taken
  // to have lasted.
  absl::StatusOr<bool> IsReal(const Outcome& failure) {
    if (!failure.check->table->IsNoisy(failure.violation->item)) return true;
    const size_t end = std::min(subject_.records.size(), record_ + 1 + kRecordsToPersistIn);
    for (size_t later = record_ + 1 + later_.size(); later < end; ++later) {
      ASSIGN_OR_RETURN(later_.emplace_back(), ResolveAt(later));
    }
    const auto kept = std::ranges::count_if(
        later_, [&](const Resolution& later) { return Keeps(later, failure); });
    return later_.empty() || 2 * static_cast<size_t>(kept) > later_.size();
  }

  absl::Status Tally(const Outcome& outcome) {
    RuleResult& result = result_.rules[outcome.check->rule];
    if (outcome.status == Status::kInconclusive) result.inconclusive = true;
    if (outcome.status != Status::kFail || result.persisted) return absl::OkStatus();
    result.failed = true;
    ASSIGN_OR_RETURN(result.persisted, IsReal(outcome));
    return absl::OkStatus();
  }

  // A limit must be above every change that came and went, and is of no use below the spread.
  absl::Status NoteNoise(const Outcome& outcome) {
    const Evidence& evidence = outcome.violation->evidence;
    const Limit* limit = outcome.violation->limit;
    if (limit == nullptr || limit->type != Limit::Type::kRegression) return absl::OkStatus();
    const bool may_fail = outcome.reason == Outcome::Reason::kSignificant || evidence.excuse;
    ASSIGN_OR_RETURN(const bool real, may_fail ? IsReal(outcome) : true);
    const double spread = evidence.noise ? evidence.noise->spread.value_or(0) : 0;
    const double unit = outcome.check->table->is_share() ? 1 : std::abs(evidence.baseline) / 100;
    const double amount = std::min(std::abs(evidence.gain()), real ? spread * unit : HUGE_VAL);
    if (amount == 0 || (real && evidence.baseline == 0)) return absl::OkStatus();
    result_.rules[outcome.check->rule].allowance.Add({100 * amount / std::abs(evidence.baseline),
                                                      amount,
                                                      {outcome.check->table->metric().unit},
                                                      !limit->rising});
    return absl::OkStatus();
  }

  std::span<const Rule> rules_;
  const RecordedSource& subject_;
  std::span<const RecordedSource> all_;
  size_t record_;
  std::vector<Resolution> later_;
  RecordResult result_;
};

void Count(const RuleResult& result, const Record& record, RuleBacktest& tally) {
  ++tally.records;
  if (result.failed) ++tally.failures;
  if (result.inconclusive && !result.failed) ++tally.inconclusive;
  if (!result.failed || result.persisted) return;
  ++tally.false_alarms;
  tally.false_alarm_commits.push_back(record.Label());
}

}  // namespace

absl::StatusOr<BacktestReport> Backtest(std::span<const Rule> rules, const RecordedSource& subject,
                                        std::span<const RecordedSource> all, int jobs) {
  constexpr size_t kMostWarnings = 10;
  BacktestReport report;
  std::vector<Rule> replayed;
  for (const Rule& rule : rules) {
    if (!rule.AppliesTo(subject.source->name)) continue;
    if (!rule.against) replayed.push_back(rule);
    if (rule.against)
      report.warnings.push_back(
          Cat("rule ", Quoted(rule.id), " is not replayed, since it has an `against`"));
  }
  std::vector<absl::StatusOr<RecordResult>> results(subject.records.size(), RecordResult());
  ParallelFor(results.size(), jobs, [&](size_t record) {
    if (record > 0 || subject.accepted.contains(0))
      results[record] = Replay(replayed, subject, all, record).Finish();
  });

  std::map<const Rule*, std::pair<RuleBacktest, Allowance>> tallies;
  for (size_t record = 0; record < results.size(); ++record) {
    RETURN_IF_ERROR(results[record].status());
    if (!results[record]->problem.empty() && report.warnings.size() < kMostWarnings) {
      report.warnings.push_back(Cat(subject.records[record].Label(),
                                    " could not be judged in full: ", results[record]->problem));
    }
    for (const auto& [rule, result] : results[record]->rules) {
      Count(result, subject.records[record], tallies[rule].first);
      tallies[rule].second.Add(result.allowance);
    }
  }
  for (auto& [rule, found] : tallies) {
    RuleBacktest& tally = report.rules.emplace_back(std::move(found.first));
    std::tie(tally.id, tally.source, tally.limit) =
        std::tuple(rule->id, subject.source->name, LimitsText(*rule));
    if (!rule->limits.max_regression.empty())
      tally.proposed_limit = LimitText(found.second, rule->limits.max_regression[0]);
  }
  return report;
}

}  // namespace noworse
