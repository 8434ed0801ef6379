// The text output of `show`: a table of the series in each file.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "model/units.h"
#include "render/formats.h"
#include "render/text/table.h"
#include "render/text/terminal.h"
#include "render/wording.h"

namespace noworse::text_listing {
namespace {

constexpr size_t kUsualRows = 40;
constexpr size_t kUsualMessages = 20;

// The columns that share a metric's name. A row has a value in at most one.
struct Heading {
  std::string_view metric;
  std::vector<const Column*> columns;
};

std::vector<Heading> HeadingsOf(const Run& run) {
  std::vector<Heading> headings;
  for (const Column& column : run.columns) {
    auto found = std::ranges::find(headings, column.metric.name, &Heading::metric);
    if (found == headings.end()) found = headings.insert(found, {column.metric.name});
    found->columns.push_back(&column);
  }
  return headings;
}

std::string CellText(const Heading& heading, RowId row) {
  for (const Column* column : heading.columns) {
    if (!column->Has(row)) continue;
    const size_t samples = column->SamplesAt(row).size();
    return Cat(FormatValue(column->At(row), column->metric.unit),
               samples > 1 ? Cat(" (n=", std::to_string(samples), ")") : "");
  }
  return "";
}

// The first `count` rows: of a profile by share, and otherwise as the file has them.
std::vector<RowId> RowsToShow(const Run& run, size_t count) {
  const Column* share = nullptr;
  for (const Column& column : run.columns) {
    if (column.metric.kind != Kind::kProfile) continue;
    if (column.metric.name == kTotal || (column.metric.name == kSelf && !share)) share = &column;
  }
  std::vector<RowId> rows(share ? run.rows.size() : count);
  std::iota(rows.begin(), rows.end(), 0);
  if (!share) return rows;
  std::ranges::partial_sort(rows, rows.begin() + count, {}, [&](RowId row) {
    return std::pair(std::isnan(share->At(row)) ? 0 : -share->At(row), run.rows[row]);
  });
  rows.resize(count);
  return rows;
}

// How many of the headings fit beside the names; at least one.
size_t HeadingsThatFit(std::span<const Heading> headings, std::span<const RowId> rows,
                       size_t width) {
  constexpr size_t kRoomForNames = 26;
  if (width == 0) return headings.size();
  size_t used = kRoomForNames;
  for (size_t count = 0; count < headings.size(); ++count) {
    size_t widest = DisplayWidth(Printable(headings[count].metric));
    for (const RowId row : rows) {
      widest = std::max(widest, DisplayWidth(CellText(headings[count], row)));
    }
    used += widest + 2;
    if (used > width) return std::max<size_t>(count, 1);
  }
  return headings.size();
}

void PrintColumns(const Run& run, std::span<const Heading> headings, std::span<const RowId> rows,
                  Terminal& terminal) {
  Table::Row titles{.mark = {"  "}, .cells = {{"name", Style::kDim}}, .heading = true};
  for (const Heading& heading : headings) {
    titles.cells.push_back({std::string(heading.metric), Style::kDim});
  }
  const auto table_row = [&](RowId row) {
    Table::Row cells{.mark = {"  "}, .cells = {{Describe(run.rows[row])}}};
    for (const Heading& heading : headings) cells.cells.push_back({CellText(heading, row)});
    return cells;
  };
  Table table(Cat("l", std::string(headings.size(), 'r')));
  table.Measure(titles);
  for (const RowId row : rows) table.Measure(table_row(row));
  table.Fit(terminal.width());
  terminal.Gap();
  table.Print(titles, terminal);
  for (const RowId row : rows) table.Print(table_row(row), terminal);
}

std::string ContentsText(const Run& run, size_t metrics) {
  std::vector<std::string> parts = {
      run.format, Counted(run.rows.size(), run.profiles.empty() ? "row" : "symbol"),
      Counted(metrics, "metric")};
  for (const Profile& profile : run.profiles) {
    if (!profile.event.empty()) parts.push_back(Cat("event ", profile.event));
    if (profile.samples > 0)
      parts.push_back(Cat(FormatValue(std::round(profile.samples), ""), " samples"));
    parts.emplace_back(profile.tree.empty() ? "no call paths" : "call paths");
    if (profile.cut_below_percent > 0) {
      parts.push_back(Cat("cut below ", FormatValue(profile.cut_below_percent, kPercent)));
    }
  }
  if (!run.cpu_model.empty()) parts.push_back(run.cpu_model);
  return Join(parts, ", ");
}

void PrintFlaws(const Run& run, Terminal& terminal) {
  const size_t shown = terminal.Shown(run.flaws.size(), kUsualMessages);
  for (const Flaw& flaw : std::span(run.flaws).first(shown)) {
    std::string subject = flaw.row < run.rows.size() ? Describe(run.rows[flaw.row]) : "";
    if (flaw.column < run.columns.size()) {
      subject = Cat(run.columns[flaw.column].metric.name, " of ", subject, ":");
    }
    terminal.Paragraph({"not read: ", Style::kYellow},
                       Printable(Cat(flaw.place, ": ", subject, " ", flaw.cause)));
  }
  terminal.More(run.flaws.size() - shown);
}

void PrintAssumedDirections(const Run& run, Terminal& terminal) {
  for (const Better better : {Better::kLower, Better::kHigher}) {
    std::vector<std::string> names;
    for (const Column& column : run.columns) {
      if (column.metric.direction_assumed && column.metric.better == better)
        AddOnce(names, column.metric.name);
    }
    if (names.empty()) continue;
    terminal.Paragraph({"assumed: ", Style::kDim}, Printable(Cat(NameOf(better), " is better for ",
                                                                 ListText(names, kUsualMessages))));
  }
}

void PrintRun(const Listing& listing, size_t index, Terminal& terminal) {
  const Run& run = *listing.runs[index];
  const std::vector<Heading> headings = HeadingsOf(run);
  const std::vector<RowId> rows = listing.chosen.empty()
                                      ? RowsToShow(run, terminal.Shown(run.rows.size(), kUsualRows))
                                      : listing.chosen[index];
  terminal.Gap();
  terminal.Line({{run.path, Style::kBold}, {Cat("  ", ContentsText(run, headings.size()))}});
  for (std::span<const Heading> rest = headings; !rest.empty();) {
    const size_t count = HeadingsThatFit(rest, rows, terminal.width());
    PrintColumns(run, rest.first(count), rows, terminal);
    rest = rest.subspan(count);
  }
  if (listing.chosen.empty()) terminal.More(run.rows.size() - rows.size());
  terminal.Gap();
  PrintAssumedDirections(run, terminal);
  PrintFlaws(run, terminal);
  terminal.Messages({"warning: ", Style::kYellow}, run.warnings, kUsualMessages);
}

}  // namespace
}  // namespace noworse::text_listing

namespace noworse {

void WriteText(const Listing& listing, const RenderOptions& options, std::ostream& out) {
  Terminal terminal(out, options);
  for (size_t run = 0; run < listing.runs.size(); ++run)
    text_listing::PrintRun(listing, run, terminal);
  terminal.Gap();
  terminal.Messages({"error: ", Style::kRed}, listing.errors, listing.errors.size());
}

}  // namespace noworse
