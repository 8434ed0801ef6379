#include "history/steps.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "judge/check/selection.h"
#include "model/units.h"
#include "stats/quantile.h"
#include "stats/shares.h"
#include "stats/steps.h"

namespace noworse {
namespace {

constexpr double kLeastStep = 0.01;

// In percent, with a point of a share as ten.
double SizeOfMove(const SeriesHistory& series, double from, double to) {
  if (from == to) return 0;
  const double change = std::abs(to - from);
  const double reference = std::max(std::abs(from), std::abs(to));
  const double size = series.unit == kPercent ? 10 * change : 100 * change / reference;
  return series.better == Better::kNone ? size / 1000 : size;
}

// The size of the gap between all the levels just before a step and all those just after it. The
// two steps of a spike have none.
double LastingSizeOf(const SeriesHistory& series, size_t index) {
  constexpr size_t kLastingRecords = 5;
  const std::vector<SeriesHistory::Step>& steps = series.steps;
  const SeriesHistory::Step& step = steps[index];
  const double sign = step.after > step.before ? 1 : -1;
  double before = sign * step.before;
  double after = sign * step.after;
  for (size_t i = index; i > 0 && step.point - steps[i - 1].point < kLastingRecords; --i)
    before = std::max(before, sign * steps[i - 1].before);
  for (size_t i = index + 1; i < steps.size() && steps[i].point - step.point < kLastingRecords; ++i)
    after = std::min(after, sign * steps[i].after);
  return after > before ? SizeOfMove(series, before, after) : 0;
}

// The largest step that lasted, the largest of any kind, and the newest value of a share.
std::array<double, 3> ImportanceOf(const SeriesHistory& series) {
  double lasting = 0;
  double largest = 0;
  for (size_t i = 0; i < series.steps.size(); ++i) {
    lasting = std::max(lasting, LastingSizeOf(series, i));
    largest = std::max(largest, SizeOfMove(series, series.steps[i].before, series.steps[i].after));
  }
  const bool has_heat = series.unit == kPercent && !series.points.empty();
  return {lasting, largest, has_heat ? series.points.back().value : 0};
}

// Keeps the series with the largest lasting steps, and puts those first.
void KeepLargestSteps(HistoryReport& report, size_t most_series) {
  std::ranges::stable_sort(report.series, {}, [](const SeriesHistory& series) {
    const auto [lasting, largest, heat] = ImportanceOf(series);
    return std::tuple_cat(
        std::tuple(-lasting, -largest, -heat),
        std::tie(series.source, series.name, series.group, series.variant, series.metric));
  });
  if (report.series.size() <= most_series) return;
  report.omitted_series += report.series.size() - most_series;
  report.series.resize(most_series);
}

std::vector<size_t> StepsOf(const std::vector<double>& values, const MetricTable& table,
                            bool noisy) {
  std::vector<size_t> steps;
  if (!noisy) {
    for (size_t i = 1; i < values.size(); ++i) {
      if (values[i] != values[i - 1]) steps.push_back(i);
    }
    return steps;
  }
  return table.is_share() ? stats::FindShareSteps(values, 100) : stats::FindRelativeSteps(values);
}

bool IsWanted(const SeriesHistory& series, const SeriesHistory::Step& step,
              const HistoryQuery& query) {
  constexpr double kLeastPoints = 0.5;
  const double least = series.unit == kPercent ? kLeastPoints : kLeastStep * std::abs(step.before);
  return (query.small_steps || std::abs(step.after - step.before) >= least) &&
         (!query.at || series.points[step.point].label == query.at->at(series.source));
}

SeriesHistory Trace(const MetricTable& table, Item item, const std::vector<Record>& records,
                    const HistoryQuery& query) {
  const Identity identity = table.comparison()[item];
  SeriesHistory series = {.source = table.comparison().sides().source,
                          .name = std::string(identity.name),
                          .group = std::string(identity.group),
                          .variant = std::string(identity.variant),
                          .metric = table.metric().name,
                          .unit = table.metric().unit,
                          .better = table.metric().better};
  std::vector<double> values;
  Runs rest = table.comparison().all_runs();
  for (const Record& record : records) {
    const double value = table.MedianOver(rest.first(record.runs.size()), item);
    rest = rest.subspan(record.runs.size());
    if (!std::isfinite(value)) continue;
    series.points.push_back({record.Label(), value, false, record.commit});
    values.push_back(value);
  }
  if (values.empty()) return series;
  std::vector<size_t> bounds = StepsOf(values, table, table.IsNoisy(item));
  bounds.insert(bounds.begin(), 0);
  bounds.push_back(values.size());
  const auto median_from = [&](size_t i) {
    return stats::Median(std::span(values).subspan(bounds[i], bounds[i + 1] - bounds[i]));
  };
  for (size_t i = 1; i + 1 < bounds.size(); ++i) {
    const SeriesHistory::Step step = {bounds[i], median_from(i - 1), median_from(i)};
    if (!IsWanted(series, step, query)) continue;
    series.steps.push_back(step);
    series.points[bounds[i]].step = true;
  }
  return series;
}

// A drift has no step, and nor has a jump in the newest record, which nothing confirms yet.
void WarnOfMoveWithoutStep(const SeriesHistory& series, bool newest_only, HistoryReport& report) {
  constexpr size_t kMostWarnings = 10;
  constexpr size_t kReferencePoints = 3;
  constexpr double kLeastRatio = 1.5;
  const size_t start = series.steps.empty() ? 0 : series.steps.back().point;
  if (series.unit == kPercent || series.points.size() < start + 2) return;
  const auto earlier = std::span(series.points).subspan(start, series.points.size() - start - 1);
  const size_t count = std::min(earlier.size(), kReferencePoints);
  std::vector<double> values;
  for (const HistoryPoint& point : newest_only ? earlier.last(count) : earlier.first(count))
    values.push_back(point.value);
  const double before = stats::Median(values);
  const double now = series.points.back().value;
  const auto [low, high] = std::minmax(before, now);
  if (low <= 0 || high < kLeastRatio * low || report.warnings.size() >= kMostWarnings) return;
  report.warnings.push_back(Cat(series.source, ": ", series.metric, " of ",
                                Describe({series.name, series.group, series.variant}),
                                " went from ", FormatValue(before, series.unit), " to ",
                                FormatValue(now, series.unit),
                                " with no step: it drifted, or only the newest record shows it"));
}

absl::Status TraceSource(const RecordedSource& recorded, const HistoryQuery& query,
                         HistoryReport& report) {
  const std::vector<Record>& records = recorded.records;
  ASSIGN_OR_RETURN(
      const ComparisonPtr comparison,
      Comparison::Make({.source = recorded.source->name,
                        .baseline = Baseline{.records = {records.begin(), records.end() - 1}},
                        .current = records.back().runs,
                        .rename = recorded.source->rename},
                       1));
  const auto [selections, why_none] = SelectSeries(comparison, query.metrics, query.names);
  if (!why_none.empty()) return Error("%s", why_none);
  for (const Selection& selection : selections) {
    selection.items.ForEach([&](Item item) {
      if (!selection.table->InCurrent(item)) return;
      SeriesHistory series = Trace(*selection.table, item, records, query);
      if (selection.table->IsNoisy(item) &&
          (!query.at || query.at->at(series.source) == records.back().Label()))
        WarnOfMoveWithoutStep(series, query.at.has_value(), report);
      if (!query.at || !series.steps.empty()) report.series.push_back(std::move(series));
      if (report.series.size() / 4 > query.most_series) KeepLargestSteps(report, query.most_series);
    });
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<HistoryReport> TraceHistory(std::span<const RecordedSource> sources,
                                           const HistoryQuery& query) {
  HistoryReport report;
  absl::Status why_empty = Error("there is no history yet; add to it with `noworse record`");
  bool traced = false;
  for (const RecordedSource& recorded : sources) {
    std::ranges::copy(recorded.warnings, std::back_inserter(report.warnings));
    if (recorded.records.empty()) {
      report.warnings.push_back(Cat(recorded.source->name, ": nothing is recorded"));
    } else if (!query.at || query.at->contains(recorded.source->name)) {
      const absl::Status status = TraceSource(recorded, query, report);
      traced = traced || status.ok();
      if (!status.ok()) why_empty = status;
    }
  }
  if (query.at ? !traced : report.series.empty()) return why_empty;
  KeepLargestSteps(report, query.most_series);
  return report;
}

}  // namespace noworse
