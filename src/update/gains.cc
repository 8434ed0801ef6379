#include "update/gains.h"

#include <algorithm>
#include <memory>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "base/text.h"
#include "model/findings.h"
#include "update/coverage_gains.h"

namespace noworse {
namespace {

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
      if (is_new && StopsLinter(current.rows.name(row), current.occurrences[row][i].message))
        return Error(
            "%s: the linter could not check %s, so what it no longer reports there is no gain",
            current.path, current.rows.group(row));
      if (!is_new && scope.Has(current.rows.name(row)))
        builder.Add(current.rows[row], current.occurrences[row][i]);
    }
  }
  for (RowId row = 0; row < old.occurrences.size(); ++row) {
    if (scope.Has(old.rows.name(row)) &&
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

absl::StatusOr<Merged> KeepLineGains(const Comparison& comparison, std::span<const Rule> rules,
                                     const AcceptScope& scope) {
  return comparison.current().HasKind(Kind::kCoverage) ? KeepCoverageGains(comparison, rules, scope)
                                                       : WithoutFixedFindings(comparison, scope);
}

}  // namespace noworse
