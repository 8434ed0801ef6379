// The CSV output of every verb: one row for each value, in canonical units.

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/text.h"
#include "base/utf8.h"
#include "model/units.h"
#include "render/formats.h"
#include "render/text/terminal.h"

namespace noworse {
namespace {

// A spreadsheet would run it as a formula, or turn it into a number or a date.
bool LooksLikeNoText(std::string_view text) {
  text = TrimLeft(text);
  if (text.empty()) return false;
  return Contains("=+-@", text.substr(0, 1)) ||
         (IsDigit(text[0]) &&
          text.find_first_not_of("0123456789 .,/:eE%+-") == std::string_view::npos);
}

std::string CsvText(std::string_view text) {
  const std::string printable = Printable(text);
  std::string cell = InertLine(Cat(LooksLikeNoText(printable) ? "'" : "", printable));
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return Cat("\"", ReplaceAll(cell, "\"", "\"\""), "\"");
}

std::string CsvNumber(std::optional<double> value) {
  return value && std::isfinite(*value) ? FormatExact(*value == 0 ? 0 : *value) : "";
}

std::string CsvIdentity(const Identity& identity, std::string_view metric, std::string_view unit) {
  return Cat(CsvText(identity.name), ",", CsvText(identity.group), ",", CsvText(identity.variant),
             ",", CsvText(metric), ",", CsvText(unit));
}

void WriteCsvRow(std::initializer_list<std::string> cells, std::ostream& out) {
  out << Join(cells, ",") << '\n';
}

}  // namespace

void WriteCsv(const Report& report, std::ostream& out) {
  std::vector<const Finding*> findings;
  findings.reserve(report.findings.size());
  for (const Finding& finding : report.findings) findings.push_back(&finding);
  std::ranges::stable_sort(findings, {}, [](const Finding* f) {
    return std::tie(f->group, f->name, f->variant, f->metric, f->testbed, f->source);
  });
  out << "name,group,variant,metric,unit,source,testbed,baseline,value,change_percent,interval_low,"
         "interval_high,baseline_spread,spread,change,status,rule\n";
  for (const Finding* f : findings) {
    const Interval interval = f->interval.value_or(Interval{NAN, NAN});
    WriteCsvRow({CsvIdentity({f->name, f->group, f->variant}, f->metric, f->unit),
                 CsvText(f->source), CsvText(f->testbed), CsvNumber(f->baseline),
                 CsvNumber(f->current), CsvNumber(f->change_percent), CsvNumber(interval.low),
                 CsvNumber(interval.high), CsvNumber(f->baseline_spread), CsvNumber(f->spread),
                 std::string(NameOf(f->change)), std::string(NameOf(f->status)), CsvText(f->rule)},
                out);
  }
}

void WriteCsv(const Listing& listing, std::ostream& out) {
  out << "name,group,variant,metric,unit,value,samples,path\n";
  for (size_t index = 0; index < listing.runs.size(); ++index) {
    const Run& run = *listing.runs[index];
    for (const RowId row : listing.RowsOf(index)) {
      for (const Column& column : run.columns) {
        if (!column.Has(row)) continue;
        WriteCsvRow({CsvIdentity(run.rows[row], column.metric.name, column.metric.unit),
                     CsvNumber(column.At(row)), std::to_string(column.SamplesAt(row).size()),
                     CsvText(run.path)},
                    out);
      }
    }
  }
}

void WriteCsv(const HistoryReport& history, std::ostream& out) {
  out << "name,group,variant,metric,unit,source,label,date,subject,value,step\n";
  for (const SeriesHistory& series : history.series) {
    const std::string identity =
        CsvIdentity({series.name, series.group, series.variant}, series.metric, series.unit);
    for (const HistoryPoint& point : series.points) {
      WriteCsvRow({identity, CsvText(series.source), CsvText(point.label), CsvText(point.date),
                   CsvText(point.subject), CsvNumber(point.value), point.step ? "true" : "false"},
                  out);
    }
  }
}

}  // namespace noworse
