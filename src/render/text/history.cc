// The text output of `history` and `backtest`.

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "model/units.h"
#include "render/formats.h"
#include "render/text/table.h"
#include "render/text/terminal.h"
#include "render/wording.h"

namespace noworse {
namespace {

constexpr size_t kUsualHistoryWarnings = 10;

Table::Row HistoryRow(const SeriesHistory& series, bool with_source, size_t sparkline_width) {
  return {.mark = {"  "},
          .cells = {
              {LabelOf(series)},
              {with_source ? series.source : ""},
              {series.metric},
              {Sparkline(series, sparkline_width), Style::kCyan},
              {series.points.empty() ? "" : FormatValue(series.points.back().value, series.unit)}}};
}

// The newest steps.
void PrintSteps(const SeriesHistory& series, Terminal& terminal) {
  constexpr size_t kUsualSteps = 4;
  const size_t shown = terminal.Shown(series.steps.size(), kUsualSteps);
  if (shown < series.steps.size()) {
    terminal.Line({{Cat("    … ", Counted(series.steps.size() - shown, "earlier step"), " (--all)"),
                    Style::kDim}});
  }
  for (const SeriesHistory::Step& step : std::span(series.steps).last(shown)) {
    const Figures figures = FiguresOf(step.before, step.after, series.unit);
    const Change change = ChangeOf(series, step);
    const Style style = change == Change::kRegressed  ? Style::kRed
                        : change == Change::kImproved ? Style::kGreen
                                                      : Style::kPlain;
    terminal.Line({{Cat("    ", NameOf(change), " ", figures.change), style},
                   {" at ", Style::kDim},
                   {CommitOf(series, step)},
                   {Cat("  ", figures.baseline, " → ", figures.current), Style::kDim},
                   {Cat("  ", TitleOf(series, step))}});
  }
}

Table::Row BacktestRow(const BacktestReport& backtest, const RuleBacktest& rule,
                       bool with_records) {
  const bool quiet = rule.false_alarms == 0;
  return {.mark = quiet ? Cell{"✓ ", Style::kGreen} : Cell{"! ", Style::kYellow},
          .cells = {{LabelOf(backtest, rule)},
                    {rule.limit},
                    {with_records ? WithThousands(rule.records) : ""},
                    {WithThousands(rule.failures)},
                    {WithThousands(rule.false_alarms), quiet ? Style::kPlain : Style::kYellow},
                    {WithThousands(rule.inconclusive)},
                    {rule.proposed_limit, Style::kBold}}};
}

}  // namespace

void WriteText(const HistoryReport& history, const RenderOptions& options, std::ostream& out) {
  constexpr size_t kMostSeries = 30;
  constexpr size_t kLeastSeries = 10;
  const auto stepped = static_cast<size_t>(std::ranges::count_if(
      history.series, [](const SeriesHistory& series) { return !series.steps.empty(); }));
  const size_t usual = std::clamp(stepped, kLeastSeries, kMostSeries);
  Terminal terminal(out, options);
  terminal.Line({{Headline(history), Style::kBold}});
  const auto shown = std::span(history.series).first(terminal.Shown(history.series.size(), usual));
  const bool with_source = std::ranges::any_of(
      shown, [&](const SeriesHistory& series) { return series.source != shown[0].source; });
  const size_t sparkline_width =
      options.width == 0 ? 40 : std::clamp<size_t>(options.width / 4, 10, 60);

  static constexpr std::string_view kTitles[] = {"Series", "source", "metric", "history", "newest"};
  Table table("llllr");
  table.Measure(Table::Heading(kTitles));
  for (const SeriesHistory& series : shown) {
    table.Measure(HistoryRow(series, with_source, sparkline_width));
  }
  table.Fit(options.width);
  terminal.Gap();
  if (!shown.empty()) table.Print(Table::Heading(kTitles), terminal);
  for (const SeriesHistory& series : shown) {
    table.Print(HistoryRow(series, with_source, sparkline_width), terminal);
    PrintSteps(series, terminal);
  }
  terminal.More(history.series.size() - shown.size() + history.omitted_series);
  terminal.Gap();
  terminal.Messages({"warning: ", Style::kYellow}, history.warnings, kUsualHistoryWarnings);
}

void WriteText(const BacktestReport& backtest, const RenderOptions& options, std::ostream& out) {
  constexpr size_t kUsualCommits = 5;
  Terminal terminal(out, options);
  terminal.Line({{Headline(backtest), Style::kBold}});
  static constexpr std::string_view kTitles[] = {
      "Rules", "limit", "records", "failed", "false alarms", "inconclusive", "quiet at"};
  // The headline has the count, unless it differs from rule to rule.
  const bool with_records = std::ranges::any_of(backtest.rules, [&](const RuleBacktest& rule) {
    return rule.records != backtest.rules[0].records;
  });
  Table table("llrrrrl");
  table.Measure(Table::Heading(kTitles));
  for (const RuleBacktest& rule : backtest.rules)
    table.Measure(BacktestRow(backtest, rule, with_records));
  table.Fit(options.width);
  terminal.Gap();
  if (!backtest.rules.empty()) table.Print(Table::Heading(kTitles), terminal);
  for (const RuleBacktest& rule : backtest.rules) {
    table.Print(BacktestRow(backtest, rule, with_records), terminal);
    const size_t count = rule.false_alarm_commits.size();
    if (count == 0) continue;
    terminal.Paragraph({"    false alarms at ", Style::kDim},
                       FalseAlarmCommits(rule, terminal.Shown(count, kUsualCommits)));
  }
  terminal.Gap();
  if (!backtest.rules.empty()) terminal.Paragraph({}, kBacktestLegend, Style::kDim);
  terminal.Messages({"warning: ", Style::kYellow}, backtest.warnings, kUsualHistoryWarnings);
}

}  // namespace noworse
