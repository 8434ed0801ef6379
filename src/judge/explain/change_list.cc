#include "judge/explain/change_list.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace noworse {
namespace {

constexpr size_t kMostListed = 40;

// In percent, with a point of a share as ten. Metrics without a direction come last.
double SizeOf(const Selection& selection, const SeriesChange& change) {
  constexpr double kFromNothing = 100;
  constexpr double kRenamed = 1000;
  if (change.change == Change::kRenamed) return kRenamed;
  if (change.change != Change::kChanged)
    return change.change == Change::kUnchanged ? 0 : kFromNothing;
  const double move = std::abs(change.values.gain());
  if (selection.table->is_share()) return move * (selection.table->is_inclusive() ? 5 : 10);
  const double baseline = std::abs(change.values.baseline);
  const double percent = baseline == 0 ? kFromNothing : 100 * move / baseline;
  return selection.better == Better::kNone ? std::min(percent, kFromNothing) / 1000 : percent;
}

bool IsLarger(const ChangeList::Entry& a, const ChangeList::Entry& b) {
  if (a.size != b.size) return a.size > b.size;
  const auto key = [](const ChangeList::Entry& entry) {
    const Comparison& comparison = *entry.selection->comparison;
    return std::tuple<std::string_view, Identity, std::string_view>(
        comparison.sides().source, comparison[entry.item], entry.selection->table->metric().name);
  };
  return key(a) < key(b);
}

}  // namespace

void ChangeList::Offer(const Selection& selection, std::string_view rule,
                       const SeriesChange& change) {
  const bool one_sided = change.change == Change::kAdded || change.change == Change::kRemoved;
  const bool whole_row = change.change == Change::kRenamed || (one_sided && !all_);
  std::vector<bool>& seen = seen_[whole_row ? static_cast<const void*>(selection.comparison.get())
                                            : selection.table.get()];
  seen.resize(selection.comparison->size());
  if (seen[change.item]) return;
  seen[change.item] = true;
  ++offered_;
  const double size = SizeOf(selection, change);
  if (size < least_kept_) return;
  entries_.push_back({change, &selection, rule, size});
  if (entries_.size() >= 8 * kMostListed) KeepLargest();
}

void ChangeList::KeepLargest() {
  if (all_ || entries_.size() <= kMostListed) return;
  std::ranges::sort(entries_, IsLarger);
  entries_.resize(kMostListed);
  least_kept_ = entries_.back().size;
}

std::pair<std::vector<ChangeList::Entry>, size_t> ChangeList::Finish() && {
  KeepLargest();
  const size_t omitted = offered_ - entries_.size();
  return {std::move(entries_), omitted};
}

}  // namespace noworse
