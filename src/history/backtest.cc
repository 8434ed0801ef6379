#include "history/backtest.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "config/amount.h"
#include "judge/check/decide.h"
#include "model/units.h"

namespace noworse {
namespace {

constexpr size_t kRecordsToPersistIn = 3;

// The rule, the item and the metric.
using SeriesKey = std::tuple<const Rule*, std::string, std::string>;

SeriesKey KeyOf(const Check& check, Item item) {
  const Identity identity = (*check.comparison)[item];
  return {check.rule, Cat(identity.name, "\n", identity.group, "\n", identity.variant),
          check.table->metric().name};
}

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

class Replay {
 public:
  Replay(std::span<const Rule> rules, const RecordedSource& subject,
         std::span<const RecordedSource> all, int jobs)
      : subject_(subject), all_(all), jobs_(jobs) {
    for (const Rule& rule : rules) {
      if (!rule.AppliesTo(subject.source->name)) continue;
      if (!rule.against) {
        rules_.push_back(rule);
      } else {
        report_.warnings.push_back(
            Cat("rule ", Quoted(rule.id), " is not replayed, since it has an `against`"));
      }
    }
  }

  absl::StatusOr<BacktestReport> Finish() && {
    for (size_t record = subject_.accepted.contains(0) ? 0 : 1; record < subject_.records.size();
         ++record)
      RETURN_IF_ERROR(JudgeRecord(record));
    for (auto& [rule, tally] : tallies_) {
      if (!rule->limits.max_regression.empty())
        tally.proposed_limit = LimitText(allowances_[rule], rule->limits.max_regression[0]);
      report_.rules.push_back(std::move(tally));
    }
    return std::move(report_);
  }

 private:
  // The rules on `record`, against the baseline that record `end` had.
  absl::StatusOr<Resolution> ResolveAt(size_t record, size_t end) const {
    const std::vector<Record>& records = subject_.records;
    const size_t kept = std::min<size_t>(end, subject_.source->baselines.history);
    Baseline baseline = {.records = {records.begin() + (end - kept), records.begin() + end}};
    if (const auto accepted = subject_.accepted.find(end); accepted != subject_.accepted.end())
      baseline.records.push_back(accepted->second);
    std::vector<ComparedSource> sources(1);
    ASSIGN_OR_RETURN(sources[0].comparison,
                     Comparison::Make({subject_.source->name, baseline, records[record].runs,
                                       subject_.source->rename},
                                      jobs_));
    for (const RecordedSource& other : all_) {
      if (other.source == subject_.source || other.records.empty()) continue;
      const auto same = std::ranges::find(other.records, records[record].Label(), &Record::Label);
      const Record& joined = same != other.records.end() ? *same : other.records.back();
      ASSIGN_OR_RETURN(const ComparisonPtr comparison,
                       Comparison::Make({other.source->name, {}, joined.runs}, jobs_));
      sources.push_back({.comparison = comparison, .only_joined = true});
    }
    return Resolve(rules_, sources, {.other_sources = true, .skip_changed = true});
  }

  // What the few records after `record` show against its baseline.
  absl::Status LookAhead(size_t record) {
    const size_t end = std::min(subject_.records.size(), record + 1 + kRecordsToPersistIn);
    for (size_t later = record + 1 + later_.size(); later < end; ++later) {
      ASSIGN_OR_RETURN(const Resolution resolution, ResolveAt(later, record));
      const std::vector<Check> checks = AsFailures(resolution.checks, true);
      std::map<SeriesKey, double>& values = later_.emplace_back();
      for (const CheckResult& result : FindViolations(checks).results) {
        for (const Violation& violation : result.violations)
          values[KeyOf(*result.check, violation.item)] = violation.evidence.current;
      }
    }
    return absl::OkStatus();
  }

  // An exact change is real however soon it is reverted. With no later record, a noisy one is taken
  // to have lasted.
  absl::StatusOr<bool> IsReal(const Outcome& failure, size_t record) {
    if (!failure.check->table->IsNoisy(failure.violation->item)) return true;
    RETURN_IF_ERROR(LookAhead(record));
    const Values& values = failure.violation->evidence;
    const auto kept = std::ranges::count_if(later_, [&](const auto& later) {
      const auto found = later.find(KeyOf(*failure.check, failure.violation->item));
      return found != later.end() &&
             (values.gain() == 0 || !((found->second - values.baseline) / values.gain() < 0.5));
    });
    return later_.empty() || 2 * static_cast<size_t>(kept) > later_.size();
  }

  absl::Status JudgeRecord(size_t record) {
    later_.clear();
    ASSIGN_OR_RETURN(const Resolution resolution, ResolveAt(record, record));
    constexpr size_t kMostWarnings = 10;
    if (!resolution.problems.empty() && report_.warnings.size() < kMostWarnings) {
      report_.warnings.push_back(
          Cat(subject_.records[record].Label(),
              " could not be judged in full: ", resolution.problems[0].text));
    }
    RETURN_IF_ERROR(Tally(resolution, record));
    const std::vector<Check> checks = AsFailures(resolution.checks, true);
    const Violations violations = FindViolations(checks);
    for (const Outcome& outcome : Decide(violations, {}).outcomes)
      RETURN_IF_ERROR(NoteNoise(outcome, record));
    return absl::OkStatus();
  }

  absl::Status Tally(const Resolution& resolution, size_t record) {
    struct Result {
      bool failed = false;
      bool persisted = false;
      bool inconclusive = false;
    };
    std::map<const Rule*, Result> results;
    const std::vector<Check> checks = AsFailures(resolution.checks, false);
    const Violations violations = FindViolations(checks);
    for (const Outcome& outcome : Decide(violations, {}).outcomes) {
      Result& result = results[outcome.check->rule];
      if (outcome.status == Status::kInconclusive) result.inconclusive = true;
      if (outcome.status != Status::kFail || result.persisted) continue;
      result.failed = true;
      ASSIGN_OR_RETURN(result.persisted, IsReal(outcome, record));
    }
    for (const auto& [rule, source, may_be_empty] : resolution.applications) {
      const auto [failed, persisted, inconclusive] = results[rule];
      RuleBacktest& tally =
          tallies_.try_emplace(rule, RuleBacktest{rule->id, source, LimitsText(*rule)})
              .first->second;
      ++tally.records;
      if (failed) ++tally.failures;
      if (inconclusive && !failed) ++tally.inconclusive;
      if (!failed || persisted) continue;
      ++tally.false_alarms;
      tally.false_alarm_commits.push_back(subject_.records[record].Label());
    }
    return absl::OkStatus();
  }

  // A limit must be above every change that came and went, and is of no use below the spread.
  absl::Status NoteNoise(const Outcome& outcome, size_t record) {
    const Rule* rule = outcome.check->rule;
    const Evidence& evidence = outcome.violation->evidence;
    const Limit* limit = outcome.violation->limit;
    if (limit == nullptr || limit->type != Limit::Type::kRegression) return absl::OkStatus();
    const Metric& metric = outcome.check->table->metric();
    const bool may_fail = outcome.reason == Outcome::Reason::kSignificant || evidence.story;
    ASSIGN_OR_RETURN(const bool real, may_fail ? IsReal(outcome, record) : true);
    const double spread = evidence.noise ? evidence.noise->spread.value_or(0) : 0;
    const double unit = outcome.check->table->is_share() ? 1 : std::abs(evidence.baseline) / 100;
    const double amount = std::min(std::abs(evidence.gain()), real ? spread * unit : HUGE_VAL);
    if (amount == 0 || (real && evidence.baseline == 0)) return absl::OkStatus();
    Allowance& allowance = allowances_[rule];
    allowance.amount = std::max(allowance.amount, amount);
    allowance.percent = std::max(allowance.percent, 100 * amount / std::abs(evidence.baseline));
    allowance.units.insert(metric.unit);
    allowance.falls = allowance.falls || !limit->rising;
    return absl::OkStatus();
  }

  const RecordedSource& subject_;
  std::span<const RecordedSource> all_;
  int jobs_;
  std::vector<Rule> rules_;
  std::map<const Rule*, RuleBacktest> tallies_;
  std::map<const Rule*, Allowance> allowances_;
  std::vector<std::map<SeriesKey, double>> later_;
  BacktestReport report_;
};

}  // namespace

absl::StatusOr<BacktestReport> Backtest(std::span<const Rule> rules, const RecordedSource& subject,
                                        std::span<const RecordedSource> all, int jobs) {
  return Replay(rules, subject, all, jobs).Finish();
}

}  // namespace noworse
