#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "model/report.h"
#include "model/symbol_name.h"

// The phrases that the formats for people share. Users' text in them is not yet escaped.
namespace noworse {

// A change in figures. Where a rule objects, different values never read the same, nor does a value
// just past its limit read as the limit. A change too small to write is "~", or else an amount. A
// side that does not exist is empty.
struct Figures {
  std::string baseline;
  std::string current;
  std::string change;  // "+15.0%", "+4.27pt", "+3", "added".
};
Figures FiguresOf(const Finding& finding);
Figures FiguresOf(double baseline, double current, std::string_view unit);

// "parse(int) (src/a.c:10)". A symbol is in its brief form, unless `whole`.
std::string LabelOf(const Finding& finding, bool whole = false);

// The finding's message, or its figures if it has none.
std::string SentenceOf(const Finding& finding);

// "… › serve › parse › lex": the innermost frames by their brief names, unless `whole`.
std::string PathText(std::span<const std::string> path, bool whole);

// "±1.2%, from 20 baseline runs and 3 new". Empty when exact, or when the note says why
// it is unknown.
std::string NoiseText(const Finding& finding);

// "+1.8%", with one decimal below 100.
std::string PercentText(double percent);
// "+1.8% to +2.3%", or nothing.
std::string IntervalText(const Finding& finding);

// What a limit's notation means, as a clause.
std::string LimitMeaning(std::string_view limit);

// "commit 1a2b3c4d5e, baselines/cpu.txt, 2 commits back".
std::string BaselineText(const SourceSummary& source);

// The tree without the entry frames at its top, whose callees take their place.
std::vector<TreeFrame> WithoutEntryFrames(const std::vector<TreeFrame>& tree);
// "cycles, 12,000 → 11,800 samples". Empty when the files say neither.
std::string SamplingText(const ProfileSummary& profile);

// "rule loosened: speed, 5% → 10%", for each policy change. Unless `all`, the wobbles are one line.
std::vector<std::string> Loosenings(const Report& report, bool all);
inline constexpr std::string_view kLooseningsTitle = "This change loosens its own gate";

// "name [testbed]".
std::string OnTestbed(std::string_view name, std::string_view testbed);

// A full commit hash cut to the length that people use; any other label as it is.
std::string_view ShortCommit(std::string_view label);

// "a, b, c and 4 more".
std::string ListText(std::span<const std::string> items, size_t most);

// "3 steps in 20 series over 100 records".
std::string Headline(const HistoryReport& history);
// "2 false alarms from 4 rules over 100 records".
std::string Headline(const BacktestReport& backtest);

std::string LabelOf(const SeriesHistory& series);
// The rule's id, after its source where the backtest has several.
std::string LabelOf(const BacktestReport& backtest, const RuleBacktest& rule);

// "▁▁▂▁▇█▇", in at most `width` characters; each then stands for the median of several points.
std::string Sparkline(const SeriesHistory& series, size_t width);

// "2027-03-01 Validate UTF-8", of the first commit after the step. Empty if git does not have it.
std::string TitleOf(const SeriesHistory& series, const SeriesHistory::Step& step);
// The first commit after the step.
std::string CommitOf(const SeriesHistory& series, const SeriesHistory::Step& step);
Change ChangeOf(const SeriesHistory& series, const SeriesHistory::Step& step);

// "1a2b3c4d, 5e6f7a8b and 3 more".
std::string FalseAlarmCommits(const RuleBacktest& rule, size_t most);

inline constexpr std::string_view kBacktestLegend =
    "A false alarm is a failure that did not persist. \"Quiet at\" is the tightest limit that is "
    "above the noise and would have raised none.";

}  // namespace noworse
