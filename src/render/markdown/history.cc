// The Markdown output of `history` and `backtest`.

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "model/units.h"
#include "render/formats.h"
#include "render/markdown/document.h"
#include "render/wording.h"

namespace noworse {
namespace {

using markdown::Code;
using markdown::Prose;

markdown::Block WarningsBlock(std::span<const std::string> warnings) {
  markdown::Block block{.rank = 1, .opening = "**Warnings**\n\n"};
  for (const std::string& warning : warnings) block.rows.push_back(Cat("- ", Prose(warning)));
  return block;
}

std::string NewestStepsCell(const SeriesHistory& series) {
  constexpr size_t kMostSteps = 4;
  const size_t shown = std::min(series.steps.size(), kMostSteps);
  std::vector<std::string> lines;
  if (shown < series.steps.size()) {
    lines.push_back(Counted(series.steps.size() - shown, "earlier step"));
  }
  for (const SeriesHistory::Step& step : std::span(series.steps).last(shown)) {
    lines.push_back(Cat(Prose(Cat(NameOf(ChangeOf(series, step)), " ",
                                  FiguresOf(step.before, step.after, series.unit).change, " at ",
                                  CommitOf(series, step))),
                        TitleOf(series, step).empty() ? "" : " ", Code(TitleOf(series, step))));
  }
  return Join(lines, "<br>");
}

}  // namespace

void WriteMarkdown(const HistoryReport& history, const RenderOptions& options, std::ostream& out) {
  constexpr size_t kUsualSeries = 50;
  constexpr size_t kSparklineWidth = 24;
  const size_t shown = std::min(history.series.size(), options.all ? SIZE_MAX : kUsualSeries);
  markdown::Block table{.opening =
                            "| Series | source | metric | history | newest | steps |\n"
                            "|:--|:--|:--|:--|--:|:--|\n",
                        .left_out = history.series.size() - shown + history.omitted_series};
  for (const SeriesHistory& series : std::span(history.series).first(shown)) {
    table.rows.push_back(markdown::TableRow(
        {Code(LabelOf(series)), Prose(series.source), Prose(series.metric),
         Code(Sparkline(series, kSparklineWidth)),
         series.points.empty() ? "" : Prose(FormatValue(series.points.back().value, series.unit)),
         NewestStepsCell(series)}));
  }
  markdown::Document document(Cat("### ", Headline(history)), markdown::kCommentBytes);
  document.Add(std::move(table));
  document.Add(WarningsBlock(history.warnings));
  out << document.Text();
}

void WriteMarkdown(const BacktestReport& backtest, std::ostream& out) {
  constexpr size_t kMostCommits = 5;
  markdown::Block table{
      .opening =
          "| Rule | limit | records | failed | false alarms | inconclusive | quiet at |\n"
          "|:--|:--|--:|--:|:--|--:|:--|\n"};
  for (const RuleBacktest& rule : backtest.rules) {
    const std::string commits = Prose(FalseAlarmCommits(rule, kMostCommits));
    table.rows.push_back(markdown::TableRow(
        {Code(LabelOf(backtest, rule)), Prose(rule.limit), WithThousands(rule.records),
         WithThousands(rule.failures),
         Cat(WithThousands(rule.false_alarms), commits.empty() ? "" : ", at ", commits),
         WithThousands(rule.inconclusive), Prose(rule.proposed_limit)}));
  }
  markdown::Document document(Cat("### ", Headline(backtest)), markdown::kCommentBytes);
  document.Add(std::move(table));
  if (!backtest.rules.empty()) document.Add({.rows = {std::string(kBacktestLegend)}});
  document.Add(WarningsBlock(backtest.warnings));
  out << document.Text();
}

}  // namespace noworse
