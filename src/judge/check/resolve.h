#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "config/config.h"
#include "judge/check/selection.h"
#include "judge/check/terms.h"
#include "model/changed_lines.h"

// Resolves rules into checks. It is the one place that reads a rule's selection, direction and
// overrides, so that every verb takes them alike.
namespace noworse {

struct ComparedSource {
  ComparisonPtr comparison;
  // Beside a stored baseline: the series that were measured again in pairs. May be null.
  ComparisonPtr pairs;
  // A rule whose `against` is not here is compared with the usual baseline.
  std::map<Against, ComparisonPtr> against;
  // Without a baseline, the limits that need one are skipped instead of being errors.
  bool may_lack_baseline = false;
  // It is only read for another source's `where`, and no rule applies to it.
  bool only_joined = false;
  // For the rules with `changed`, or why it is unknown.
  absl::StatusOr<std::shared_ptr<const ChangedLines>> change =
      Error("only `check` and `run` have a base");

  const std::string& name() const { return comparison->sides().source; }
  const ComparisonPtr& For(const Rule& rule) const;
};

// One rule on one metric of one source.
struct Check : Selection {
  const Rule* rule = nullptr;
  size_t application = 0;  // In Resolution::applications.
  // The items that share the false alarms. `where` picks them by the baseline alone.
  ItemSet tested;
  std::vector<Terms> terms;  // The rule's own, then its overrides'.
  // It has the parts of an aggregate, of which it only asks whether they were added or removed.
  bool only_membership = false;
  std::shared_ptr<const ChangedLines> change;  // Null if it is unknown.

  // Those of the last override that has the item, or else the rule's.
  const Terms& TermsOf(Item item) const;
  // An exact share must be small in counts too, so that growth elsewhere does not dilute it.
  bool Ignores(Item item, const Values& values) const;
  // Whether the move is one that the item's limits are there to stop.
  bool IsWorse(Item item, const Values& values) const;
  // Of the item's being added or removed; kIgnore if it was neither.
  Severity SeverityOfMembership(Item item) const;
};

struct Resolution {
  struct Application {
    const Rule* rule = nullptr;
    std::string source;
    // It passes without a series to check: a linter found nothing, or the change touched nothing.
    bool may_be_empty = false;
  };
  struct Problem {
    std::string text;
    bool in_rule = false;  // Else it is in the measurements.

    bool operator==(const Problem&) const = default;
  };

  std::vector<Application> applications;
  std::vector<Check> checks;
  std::vector<Problem> problems;
  std::vector<std::string> warnings;
  // Why each rule that may have its use in another source selected nothing here.
  std::vector<std::string> idle;
  // What a rule misses in this shard. It is a problem only if every shard has the same text.
  std::vector<std::string> lacks;

  // An error with the problems of the measurements, if there are any.
  absl::Status MeasurementStatus() const;
};

struct ResolveOptions {
  bool other_sources = false;    // There are sources besides these, where a rule may have its use.
  bool skipped_sources = false;  // Some of those were skipped on purpose.
  bool skip_joins = false;       // A condition on another source is taken to hold.
  bool skip_changed = false;     // There is no change, so the rules with `changed` are left out.
  bool has_testbed = false;      // For the advice on a missing baseline.
};

// The rules must outlive the result.
Resolution Resolve(std::span<const Rule> rules, std::span<const ComparedSource> sources,
                   const ResolveOptions& options);

// For a verb that looks at one source by itself.
inline constexpr ResolveOptions kAlone = {
    .other_sources = true, .skip_joins = true, .skip_changed = true};

// Resolves with kAlone. A missing baseline is no problem.
Resolution ResolveAlone(std::span<const Rule> rules, const ComparisonPtr& comparison);

}  // namespace noworse
