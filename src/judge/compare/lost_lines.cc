#include "judge/compare/lost_lines.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/coverage.h"

namespace noworse {
namespace {

// How many more lines with one fingerprint are missed now, and how many fewer ran.
struct Shift {
  int64_t more_missed = 0;
  int64_t fewer_ran = 0;

  void Count(bool ran, int64_t lines) { ran ? fewer_ran -= lines : more_missed += lines; }
  int64_t lost() const { return std::min(more_missed, fewer_ran); }
};

bool IsWritten(const ChangedLines* change, std::string_view path, const FileCoverage& file,
               size_t unit) {
  const bool is_line = unit < file.lines.size();
  const uint32_t first =
      is_line ? file.lines[unit].line : file.blocks[unit - file.lines.size()].line;
  const uint32_t last = is_line ? first : file.blocks[unit - file.lines.size()].last_line;
  return change != nullptr && change->Touches(path, first, last, &ChangedLines::File::novel);
}

FileCoverage LostByCounts(const Comparison& comparison, Item item, const ChangedLines* change) {
  const MetricTable* missed = comparison.FindTable(kUncovered);
  const MetricTable* all = comparison.FindTable(WeightOf(kCoverage));
  if (missed == nullptr || all == nullptr || !(missed->At(item).gain() > 0)) return {};
  const FileCoverage& file = comparison.current().coverage[item];
  double lost = missed->At(item).gain();
  const double fewer_ran = lost - all->At(item).gain();
  for (size_t unit = 0; unit < file.units(); ++unit) {
    if (!file.Ran(unit) && IsWritten(change, comparison.current().rows.file(item), file, unit))
      lost -= unit < file.lines.size() ? 1 : file.blocks[unit - file.lines.size()].statements;
  }
  lost = std::min(lost, fewer_ran);
  return lost > 0 ? FileCoverage{.blocks = {{.statements = static_cast<uint32_t>(lost)}}}
                  : FileCoverage();
}

}  // namespace

FileCoverage LostLinesOf(const Comparison& comparison, Item item, const ChangedLines* change) {
  const RowId old = comparison.BaselineRow(item);
  if (item >= comparison.current().coverage.size() || old == kNoRow) return {};
  const FileCoverage& now = comparison.current().coverage[item];
  const std::vector<FileCoverage>& stored = comparison.baseline().coverage;
  if (now.fingerprints.empty() || old >= stored.size() || stored[old].fingerprints.empty())
    return LostByCounts(comparison, item, change);
  absl::flat_hash_map<uint32_t, Shift> shifts;
  for (size_t unit = 0; unit < now.units(); ++unit)
    shifts[now.fingerprints[unit]].Count(now.Ran(unit), 1);
  for (size_t unit = 0; unit < stored[old].units(); ++unit)
    shifts[stored[old].fingerprints[unit]].Count(stored[old].Ran(unit), -1);
  FileCoverage lost;
  for (size_t unit = 0; unit < now.units(); ++unit) {
    Shift& shift = shifts[now.fingerprints[unit]];
    if (now.Ran(unit) || shift.lost() <= 0 ||
        IsWritten(change, comparison.current().rows.file(item), now, unit))
      continue;
    --shift.more_missed;
    --shift.fewer_ran;
    if (unit < now.lines.size()) lost.lines.push_back(now.lines[unit]);
    if (unit >= now.lines.size()) lost.blocks.push_back(now.blocks[unit - now.lines.size()]);
  }
  return lost;
}

}  // namespace noworse
