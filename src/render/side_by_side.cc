#include "render/side_by_side.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "model/rows.h"
#include "model/units.h"
#include "render/sections.h"
#include "render/wording.h"

namespace noworse {
namespace {

// One series: its finding for each input after the first, or null where that has none.
struct SeriesRow {
  std::vector<const Finding*> findings;
  const Finding* any = nullptr;
  double rank = 0;

  std::optional<double> ValueIn(size_t input) const {
    if (input > 0)
      return findings[input - 1] != nullptr ? findings[input - 1]->current : std::nullopt;
    return any->baseline;
  }
};

// The time comes first.
using TableKey = std::tuple<bool, std::string_view, std::string_view>;
using RowsByName = std::map<std::tuple<std::string, std::string, std::string>, SeriesRow>;

std::map<TableKey, RowsByName> GroupSeries(const Report& report) {
  std::map<TableKey, RowsByName> tables;
  const std::span compared = std::span(report.inputs).subspan(1);
  for (const Finding& f : report.findings) {
    const auto input =
        compared.size() == 1 ? compared.begin() : std::ranges::find(compared, f.testbed);
    if (input == compared.end()) continue;
    SeriesRow& row = tables[{f.metric != kTime, f.metric, f.unit}]
                           [{NaturalKey(f.group), NaturalKey(f.name), NaturalKey(f.variant)}];
    row.findings.resize(compared.size());
    row.findings[input - compared.begin()] = &f;
    if (row.any == nullptr || !row.any->baseline) row.any = &f;
    if (f.change != Change::kUnchanged) row.rank = std::max({row.rank, f.rank, 1e-300});
  }
  return tables;
}

std::string SpreadText(std::optional<double> percent) {
  return percent ? absl::StrFormat("±%.*f%%", *percent < 9.95 ? 1 : 0, *percent) : "";
}

class TableMaker {
 public:
  explicit TableMaker(const Report& report) : report_(report) {}

  SideBySide::Table Make(std::span<const SeriesRow* const> rows) {
    const Finding& first = *rows[0]->any;
    const std::string_view direction =
        first.direction_assumed ? (first.better == Better::kLower ? " (lower is assumed better)"
                                                                  : " (higher is assumed better)")
        : first.better == Better::kHigher ? " (higher is better)"
                                          : "";
    SideBySide::Table table = {{Cat(first.metric, direction)}, "l"};
    for (size_t input = 0; input < report_.inputs.size(); ++input) {
      table.titles.insert(table.titles.end(), {report_.inputs[input], ""});
      table.alignment += "rl";
      if (input == 0) continue;
      table.titles.insert(table.titles.end(), {"change", "95% interval"});
      table.alignment += "rl";
    }
    const bool with_groups = std::ranges::any_of(
        rows, [&](const SeriesRow* row) { return row->any->group != first.group; });
    for (const SeriesRow* row : rows) table.rows.push_back(CellsOf(*row, with_groups));
    if (report_.of_benchmarks) AddGeomean(rows, table);
    return table;
  }

  std::string Legend() const {
    std::vector<std::string_view> parts;
    if (has_spread_) parts.emplace_back("± is one standard deviation of the samples.");
    if (has_tilde_) parts.emplace_back("~ is under 1%, or within the scatter.");
    if (has_doubt_)
      parts.emplace_back(
          "? is a difference that two runs of one program can have; `noworse run` settles it.");
    return Join(parts, " ");
  }

 private:
  std::vector<SideBySide::Cell> CellsOf(const SeriesRow& row, bool with_groups) {
    const Finding& any = *row.any;
    const std::string name = IsProfileMetric(any.metric) ? BriefSymbol(any.name) : any.name;
    std::vector<SideBySide::Cell> cells = {
        {Describe({name, with_groups ? any.group : "", any.variant})}};
    const auto add_value = [&](std::optional<double> value, std::optional<double> spread) {
      cells.push_back({value ? FormatValue(*value, any.unit) : ""});
      cells.push_back({SpreadText(spread)});
      has_spread_ = has_spread_ || spread;
    };
    add_value(any.baseline, any.baseline_spread);
    for (const Finding* finding : row.findings) {
      if (finding == nullptr) {
        cells.resize(cells.size() + 4);
        continue;
      }
      add_value(finding->current, finding->spread);
      AddChange(*finding, cells);
    }
    return cells;
  }

  void AddChange(const Finding& finding, std::vector<SideBySide::Cell>& cells) {
    const std::string change = FiguresOf(finding).change;
    const bool in_noise = finding.change == Change::kChanged && finding.better != Better::kNone;
    if (finding.change == Change::kUnchanged || (in_noise && !finding.in_doubt)) {
      has_tilde_ = true;
      cells.insert(cells.end(), {{"~"}, {""}});
      return;
    }
    has_doubt_ = has_doubt_ || in_noise;
    cells.push_back({in_noise ? Cat(change, "?") : change, finding.change});
    cells.push_back({IntervalText(finding)});
  }

  // Over the series that are above 0 in every input, so that the means compare.
  void AddGeomean(std::span<const SeriesRow* const> rows, SideBySide::Table& table) const {
    std::vector<double> logs(report_.inputs.size());
    size_t count = 0;
    for (const SeriesRow* row : rows) {
      std::vector<double> values(logs.size());
      for (size_t input = 0; input < logs.size(); ++input)
        values[input] = row->ValueIn(input).value_or(0);
      if (!std::ranges::all_of(values, [](double value) { return value > 0; })) continue;
      for (size_t input = 0; input < logs.size(); ++input) logs[input] += std::log(values[input]);
      ++count;
    }
    if (count < 2) return;
    std::vector<SideBySide::Cell>& cells = table.rows.emplace_back();
    cells.push_back({count == rows.size() ? "geomean" : Cat("geomean of ", WithThousands(count))});
    const auto mean = [&](size_t input) {
      return std::exp(logs[input] / static_cast<double>(count));
    };
    for (size_t input = 0; input < logs.size(); ++input) {
      cells.insert(cells.end(), {{FormatValue(mean(input), rows[0]->any->unit)}, {""}});
      if (input > 0)
        cells.insert(cells.end(), {{PercentText(100 * (mean(input) / mean(0) - 1))}, {""}});
    }
  }

  const Report& report_;
  bool has_spread_ = false;
  bool has_tilde_ = false;
  bool has_doubt_ = false;
};

void DropEmptyColumns(SideBySide::Table& table) {
  for (size_t column = table.titles.size(); column-- > 1;) {
    if (!std::ranges::all_of(table.rows,
                             [&](const auto& cells) { return cells[column].text.empty(); }))
      continue;
    const auto at = static_cast<ptrdiff_t>(column);
    table.titles.erase(table.titles.begin() + at);
    table.alignment.erase(column, 1);
    for (std::vector<SideBySide::Cell>& cells : table.rows) cells.erase(cells.begin() + at);
  }
}

}  // namespace

SideBySide SideBySideOf(const Report& report, bool all) {
  constexpr size_t kMostChanges = 20;
  SideBySide result;
  TableMaker maker(report);
  for (const auto& [key, by_name] : GroupSeries(report)) {
    std::vector<const SeriesRow*> rows;
    for (const auto& [name, row] : by_name) {
      if (report.of_benchmarks || all || row.rank > 0) rows.push_back(&row);
    }
    const size_t changed = rows.size();
    if (!report.of_benchmarks && !all) {
      std::ranges::stable_sort(rows, std::greater(), &SeriesRow::rank);
      rows.resize(std::min(changed, kMostChanges));
    }
    if (rows.empty()) continue;
    DropEmptyColumns(result.tables.emplace_back(maker.Make(rows)));
    result.tables.back().left_out = changed - rows.size();
  }
  result.legend = maker.Legend();
  return result;
}

}  // namespace noworse
