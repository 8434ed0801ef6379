#include "update/gains.h"

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "base/text.h"
#include "judge/compare/lost_lines.h"
#include "model/combine.h"
#include "model/coverage.h"
#include "model/findings.h"

namespace noworse {
namespace {

bool IsInScope(const AcceptScope& scope, std::string_view name) {
  return scope.match.empty() || MatchesAny(scope.match, name);
}

// Whether a row has these findings, wherever they stand in their file.
bool HasSameFindings(const Run& run, const Identity& row, std::vector<Occurrence> findings) {
  const RowId id = run.rows.Find(row);
  if (id == kNoRow) return false;
  const auto stored = [](const Occurrence& each) { return std::tie(each.message, each.code); };
  std::vector<Occurrence> own = run.occurrences[id];
  std::ranges::sort(own, {}, stored);
  std::ranges::sort(findings, {}, stored);
  return std::ranges::equal(own, findings, {}, stored, stored);
}

void KeepNeighbours(const std::vector<Occurrence>& stored, std::vector<Occurrence>& findings) {
  std::multiset<std::pair<std::string_view, CodeFingerprint>> left;
  for (const Occurrence& each : stored) left.emplace(each.message, each.code);
  std::vector<Occurrence*> shifted;
  for (Occurrence& each : findings) {
    if (left.extract({each.message, each.code}).empty()) shifted.push_back(&each);
  }
  for (Occurrence* each : shifted) {
    const auto same = left.lower_bound({each->message, {.line = each->code.line}});
    if (same == left.end() || same->first != each->message || same->second.line != each->code.line)
      continue;
    each->code = same->second;
    left.erase(same);
  }
}

absl::StatusOr<Merged> WithoutFixedFindings(const Comparison& comparison,
                                            const AcceptScope& scope) {
  const Run& old = *comparison.sides().records().back().runs.back();
  const RunPtr settled = WithStoredNeighbours(comparison.current(), old);
  const Run& current = *settled;
  FindingsBuilder builder(current.path);
  for (RowId row = 0; row < current.occurrences.size(); ++row) {
    for (size_t i = 0; i < current.occurrences[row].size(); ++i) {
      const bool is_new = comparison.findings().IsNew(row, i);
      if (is_new && current.rows.name(row) == kToolError)
        return Error(
            "%s: the linter could not check %s, so what it no longer reports there is no gain",
            current.path, current.rows.group(row));
      if (!is_new && IsInScope(scope, current.rows.name(row)))
        builder.Add(current.rows[row], current.occurrences[row][i]);
    }
  }
  for (RowId row = 0; row < old.occurrences.size(); ++row) {
    if (IsInScope(scope, old.rows.name(row)) &&
        (!scope.partial || current.rows.Find(old.rows[row]) != kNoRow))
      continue;
    for (const Occurrence& each : old.occurrences[row]) builder.Add(old.rows[row], each);
  }
  ASSIGN_OR_RETURN(Run kept, std::move(builder).Finish());
  kept.format = current.format;
  Merged merged;
  for (RowId row = 0; row < old.occurrences.size(); ++row)
    merged.taken += HasSameFindings(kept, old.rows[row], old.occurrences[row]) ? 0 : 1;
  merged.runs = {std::make_shared<const Run>(std::move(kept))};
  return merged;
}

class CoverageGains {
 public:
  explicit CoverageGains(const Comparison& comparison) : comparison_(comparison) {
    double all = 0;
    double missed = 0;
    for (Item item = 0; item < comparison.size(); ++item) {
      all += std::max(0.0, At(WeightOf(kCoverage), item).baseline);
      missed += std::max(0.0, At(kUncovered, item).baseline);
    }
    total_ = all > 0 ? 100 * (1 - missed / all) : 0;
  }

  // A new file may not lower the total. A deleted one may, since deleting is no regression.
  bool IsTaken(Item item) const {
    const Run& current = comparison_.current();
    if (comparison_.CurrentRow(item) == kNoRow)
      return current.project && !comparison_.sides().partial &&
             !current.IsInProject(comparison_[item].name);
    if (comparison_.BaselineRow(item) == kNoRow)
      return !Exceeds(total_, At(kCoverage, item).current);
    return IsNoWorse(kCoverage, item) && IsNoWorse(kBranchCoverage, item) && Differs(item) &&
           LostLinesOf(comparison_, item).units() == 0;
  }

 private:
  Values At(std::string_view metric, Item item) const {
    const MetricTable* table = comparison_.FindTable(metric);
    return table != nullptr ? table->At(item) : Values();
  }

  bool IsNoWorse(std::string_view metric, Item item) const {
    const Values share = At(metric, item);
    const Values all = At(WeightOf(metric), item);
    if (IsAbsent(share.current)) return IsAbsent(share.baseline) || metric == kCoverage;
    return !Exceeds(share.baseline, share.current) ||
           !Exceeds((100 - share.current) * all.current, (100 - share.baseline) * all.baseline);
  }

  bool Differs(Item item) const {
    const auto sorted = [](const Run& run, RowId row) {
      std::vector<uint32_t> fingerprints =
          row < run.coverage.size() ? run.coverage[row].fingerprints : std::vector<uint32_t>();
      std::ranges::sort(fingerprints);
      return fingerprints;
    };
    const auto has_moved = [&](const MetricTable& table) {
      return ChangeOf(table.At(item), Better::kNone) == Change::kChanged;
    };
    return comparison_.renamed().Contains(item) ||
           std::ranges::any_of(comparison_.tables(), has_moved) ||
           sorted(comparison_.current(), item) !=
               sorted(comparison_.baseline(), comparison_.BaselineRow(item));
  }

  const Comparison& comparison_;
  double total_ = 0;
};

absl::StatusOr<Merged> WithBetterFiles(const Comparison& comparison, const AcceptScope& scope) {
  const CoverageGains gains(comparison);
  std::vector<bool> is_taken(comparison.size());
  std::vector<bool> is_replaced(comparison.baseline().rows.size());
  for (Item item = 0; item < comparison.size(); ++item) {
    is_taken[item] = IsInScope(scope, comparison[item].name) && gains.IsTaken(item);
    if (comparison.BaselineRow(item) != kNoRow)
      is_replaced[comparison.BaselineRow(item)] = is_taken[item];
  }
  const std::array<RunPart, 2> parts = {
      {{&comparison.baseline(), [&](RowId row, const Column*) { return !is_replaced[row]; }},
       {&comparison.current(), [&](RowId row, const Column*) -> bool { return is_taken[row]; }}}};
  ASSIGN_OR_RETURN(Run merged, Combine(parts));
  return Merged{{std::make_shared<const Run>(std::move(merged))},
                static_cast<size_t>(std::ranges::count(is_taken, true))};
}

}  // namespace

RunPtr WithStoredNeighbours(const Run& current, const Run& stored) {
  Run run = current;
  for (RowId row = 0; row < run.occurrences.size(); ++row) {
    const RowId old = stored.rows.Find(run.rows[row]);
    if (old < stored.occurrences.size())
      KeepNeighbours(stored.occurrences[old], run.occurrences[row]);
  }
  return std::make_shared<const Run>(std::move(run));
}

absl::StatusOr<Merged> KeepLineGains(const Comparison& comparison, const AcceptScope& scope) {
  return comparison.current().HasKind(Kind::kCoverage) ? WithBetterFiles(comparison, scope)
                                                       : WithoutFixedFindings(comparison, scope);
}

}  // namespace noworse
