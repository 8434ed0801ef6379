#include "judge/explain/locations.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "io/files.h"
#include "judge/compare/lost_lines.h"
#include "model/coverage.h"
#include "model/findings.h"

namespace noworse {
namespace locations {
namespace {

std::span<const Occurrence> OccurrencesIn(const Run& run, RowId row) {
  return row < run.occurrences.size() ? std::span(run.occurrences[row])
                                      : std::span<const Occurrence>();
}

// The current findings that have one gist, and those of them that the baseline lacks.
struct Alike {
  std::vector<Occurrence> all;
  std::vector<Occurrence> fresh;
};

std::map<std::string, Alike> FindingsByGist(const Comparison& comparison, Item item) {
  const std::span<const Occurrence> findings = OccurrencesIn(comparison.current(), item);
  std::map<std::string, Alike> by_gist;
  for (size_t i = 0; i < findings.size(); ++i) {
    Alike& alike = by_gist[GistOf(findings[i].message)];
    alike.all.push_back(findings[i]);
    if (!comparison.has_baseline() || comparison.findings().IsNew(item, i))
      alike.fresh.push_back(findings[i]);
  }
  return by_gist;
}

class Finder {
 public:
  Finder(const Check& check, const Comparison& comparison, const SourceFiles& files)
      : comparison_(comparison),
        run_(comparison.current()),
        files_(files),
        all_touched_(check.rule->changed || check.rule->was_covered),
        are_lost_(check.rule->was_covered),
        by_branches_(check.table->metric().name == kBranchCoverage) {}

  std::vector<Location> Finish() && {
    std::ranges::stable_sort(found_, {},
                             [](const Location& each) { return std::tie(each.file, each.line); });
    return std::move(found_);
  }

  void Add(Item item) {
    if (item < run_.occurrences.size()) AddNewFindings(item);
    if (item < run_.coverage.size()) AddUncovered(item);
  }

 private:
  bool Touches(Item item, uint32_t first, uint32_t last) const {
    return all_touched_ ||
           (run_.project &&
            files_.touches(JoinPath(run_.project->root, run_.rows.file(item)), first, last));
  }

  // Of findings that nothing tells apart, the new ones are those on touched lines.
  void AddNewFindings(Item item) {
    const auto is_untouched = [&](const Occurrence& each) {
      return !Touches(item, each.line, each.line);
    };
    for (auto& [gist, alike] : FindingsByGist(comparison_, item)) {
      if (alike.fresh.empty()) continue;
      if (alike.all.size() > alike.fresh.size() && std::ranges::any_of(alike.fresh, is_untouched)) {
        std::erase_if(alike.all, is_untouched);
        if (alike.all.size() == alike.fresh.size()) alike.fresh = alike.all;
      }
      for (const Occurrence& each : alike.fresh)
        found_.push_back({std::string(run_.rows.file(item)), each.line, each.line, each.message});
    }
  }

  // Lines with no covered one between them make one stretch.
  void AddUncovered(Item item) {
    if (Touches(item, 1, UINT32_MAX)) AddStretches(item, run_.coverage[item], are_lost_);
    if (all_touched_ || by_branches_) return;
    FileCoverage lost = LostLinesOf(comparison_, item);
    std::erase_if(lost.lines,
                  [&](const Probe& each) { return Touches(item, each.line, each.line); });
    std::erase_if(lost.blocks, [&](const StatementBlock& each) {
      return Touches(item, each.line, each.last_line);
    });
    AddStretches(item, lost, true);
  }

  void AddStretches(Item item, const FileCoverage& file, bool are_lost) {
    const std::string_view missed = are_lost ? "no longer covered" : "not covered";
    bool continues = false;
    const auto take = [&](uint32_t first, uint32_t last, bool covered, std::string_view message) {
      constexpr uint32_t kWidestGap = 3;
      const bool is_listed = !covered && first > 0 && (are_lost || Touches(item, first, last));
      if (is_listed && continues && first <= found_.back().last_line + kWidestGap) {
        found_.back().last_line = std::max(found_.back().last_line, last);
      } else if (is_listed) {
        found_.push_back({std::string(run_.rows.file(item)), first, last, std::string(message)});
      }
      continues = is_listed;
    };
    if (by_branches_) {
      for (const Probe& branch : file.branches) {
        if (branch.covered == 0) take(branch.line, branch.line, false, "a branch is not covered");
      }
      return;
    }
    for (const Probe& line : file.lines) take(line.line, line.line, line.covered != 0, missed);
    for (const StatementBlock& block : file.blocks) {
      if (block.statements > 0) take(block.line, block.last_line, block.covered, missed);
    }
  }

  const Comparison& comparison_;
  const Run& run_;
  const SourceFiles& files_;
  bool all_touched_;
  bool are_lost_;
  bool by_branches_;
  std::vector<Location> found_;
};

// How much the part adds to the harm: for a share, how many more things it leaves uncovered.
double HarmOf(const Selection& parts, Item item) {
  const auto or_zero = [](double value) { return std::isfinite(value) ? value : 0; };
  const Values values = parts.table->At(item);
  const MetricTable* weights = parts.comparison->FindTable(WeightOf(parts.table->metric().name));
  if (weights == nullptr) {
    const double gain = or_zero(values.current) - or_zero(values.baseline);
    return parts.better == Better::kHigher ? -gain : gain;
  }
  const Values counts = weights->At(item);
  return std::round(or_zero(counts.current * (100 - values.current)) -
                    or_zero(counts.baseline * (100 - values.baseline))) /
         100;
}

}  // namespace
}  // namespace locations

std::vector<Location> LocationsOf(const Check& check, Item item, const SourceFiles& files) {
  const Selection& rows = check.parts ? *check.parts : check;
  const Run& run = rows.comparison->current();
  if (run.coverage.empty() && run.occurrences.empty()) return {};
  locations::Finder finder(check, *rows.comparison, files);
  if (!check.parts) finder.Add(item);
  if (check.parts) rows.items.ForEach([&](Item part) { finder.Add(part); });
  return std::move(finder).Finish();
}

std::vector<Cause> PartsBehind(const Check& check) {
  const Aggregate aggregate = check.rule->aggregate;
  if (!check.parts || (aggregate != Aggregate::kSum && aggregate != Aggregate::kPooled) ||
      check.table->metric().noisy || !check.comparison->has_baseline() ||
      check.table->counts_findings())
    return {};
  const Comparison& comparison = *check.parts->comparison;
  std::vector<std::tuple<double, Identity, Item>> ranked;
  check.parts->items.ForEach([&](Item item) {
    const double harm = locations::HarmOf(*check.parts, item);
    if (harm > 0 && comparison.CurrentRow(item) != kNoRow)
      ranked.emplace_back(-harm, comparison[item], item);
  });
  std::ranges::sort(ranked);
  std::vector<Cause> causes;
  for (const auto& [harm, identity, item] : ranked) {
    const Rows& rows = comparison.current().rows;
    causes.push_back({std::string(identity.name), std::string(rows.file(item)), rows.line(item)});
  }
  return causes;
}

}  // namespace noworse
