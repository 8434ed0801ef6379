#include "model/coverage.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "model/units.h"

namespace noworse {
namespace {

constexpr std::string_view kCoverable = "coverable";
constexpr std::string_view kBranches = "branches";

size_t SizeOf(const FileCoverage& file) {
  return file.lines.size() + file.blocks.size() + file.branches.size();
}

template <typename Unit>
void MergeRepeats(std::vector<Unit>& units) {
  const auto place = [](const Unit& unit) {
    return std::pair<uint32_t, uint64_t>(unit.line, unit.key);
  };
  if (!std::ranges::is_sorted(units, {}, place)) std::ranges::sort(units, {}, place);
  size_t kept = 0;
  for (const Unit& unit : units) {
    if (kept > 0 && place(units[kept - 1]) == place(unit)) {
      units[kept - 1].covered |= unit.covered;
    } else {
      units[kept++] = unit;
    }
  }
  units.resize(kept);
  units.shrink_to_fit();
}

void MergeRepeats(FileCoverage& file) {
  MergeRepeats(file.lines);
  MergeRepeats(file.blocks);
  MergeRepeats(file.branches);
}

template <typename Unit>
void AppendAll(std::vector<Unit>& from, std::vector<Unit>& to) {
  if (to.empty()) return to.swap(from);
  to.insert(to.end(), from.begin(), from.end());
}

struct Tally {
  double all = 0;
  double covered = 0;

  void Count(double weight, bool ran) {
    all += weight;
    covered += ran ? weight : 0;
  }
};

}  // namespace

std::string_view WeightOf(std::string_view share) {
  return share == kCoverage ? kCoverable : share == kBranchCoverage ? kBranches : "";
}

void CoverageBuilder::Add(const Identity& file, FileCoverage coverage) {
  const RowId row = builder_.Row(file);
  if (builder_.full() || IsPastLimit()) return;
  files_.resize(builder_.rows().size());
  merged_sizes_.resize(files_.size());
  FileCoverage& kept = files_[row];
  probes_ -= SizeOf(kept);
  kept.fingerprints.clear();
  AppendAll(coverage.lines, kept.lines);
  AppendAll(coverage.blocks, kept.blocks);
  AppendAll(coverage.branches, kept.branches);
  // Merging at each doubling bounds both the memory and the time that a file's repeats take.
  if (SizeOf(kept) > 2 * merged_sizes_[row]) {
    MergeRepeats(kept);
    merged_sizes_[row] = SizeOf(kept);
  }
  probes_ += SizeOf(kept);
}

bool CoverageBuilder::IsPastLimit(size_t more) const { return probes_ + more > limits::kProbes; }

absl::StatusOr<Run> CoverageBuilder::Finish() && {
  const auto column = [&](std::string_view name, std::string_view unit, Better better) {
    return builder_.AddColumn({std::string(name), std::string(unit), better, Kind::kCoverage});
  };
  const ColumnId coverage = column(kCoverage, kPercent, Better::kHigher);
  const ColumnId uncovered = column(kUncovered, "", Better::kLower);
  const ColumnId coverable = column(kCoverable, "", Better::kNone);
  const ColumnId branch_coverage = column(kBranchCoverage, kPercent, Better::kHigher);
  const ColumnId branch_count = column(kBranches, "", Better::kNone);
  for (RowId row = 0; row < files_.size(); ++row) {
    FileCoverage& file = files_[row];
    if (SizeOf(file) != merged_sizes_[row]) MergeRepeats(file);
    Tally lines;
    Tally branches;
    for (const Probe& line : file.lines) lines.Count(1, line.covered != 0);
    for (const StatementBlock& block : file.blocks) lines.Count(block.statements, block.covered);
    for (const Probe& branch : file.branches) branches.Count(1, branch.covered != 0);
    builder_.SetPlace(row, builder_.rows().name(row), 0);
    builder_.Set(row, uncovered, lines.all - lines.covered);
    builder_.Set(row, coverable, lines.all);
    if (lines.all > 0) builder_.Set(row, coverage, 100 * lines.covered / lines.all);
    if (branches.all == 0) continue;
    builder_.Set(row, branch_coverage, 100 * branches.covered / branches.all);
    builder_.Set(row, branch_count, branches.all);
  }
  ASSIGN_OR_RETURN(Run run, std::move(builder_).Finish());
  if (IsPastLimit()) {
    return Error("%s: more than %s lines and branches, which is the limit; split the file",
                 run.path, WithThousands(limits::kProbes));
  }
  run.coverage = std::move(files_);
  return run;
}

}  // namespace noworse
