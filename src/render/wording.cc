#include "render/wording.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "model/rows.h"
#include "model/units.h"

namespace noworse {
namespace {

constexpr int kMostDecimals = 12;
// Smaller changes than these would round to 0.
constexpr double kLeastPoints = 0.005;
constexpr double kLeastPercent = 0.05;

// JSON holds only finite numbers, and a saved report must read the same as the original.
std::optional<double> IfFinite(std::optional<double> value) {
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string WithDecimals(double value, int decimals) {
  std::string text = absl::StrFormat("%.*f", decimals, std::abs(value));
  for (size_t at = std::min(text.find('.'), text.size()); at > 3; at -= 3) text.insert(at - 3, ",");
  return value < 0 ? Cat("-", text) : text;
}

// The fewest decimals, from `least`, that tell the two apart; unset if kMostDecimals do not.
std::optional<int> DecimalsToTell(double a, double b, int least) {
  for (int decimals = least; decimals <= kMostDecimals; ++decimals) {
    if (WithDecimals(a, decimals) != WithDecimals(b, decimals)) return decimals;
  }
  return std::nullopt;
}

std::string Unscaled(double value, std::optional<int> decimals, std::string_view unit) {
  return Cat(decimals ? WithDecimals(value, *decimals) : FormatExact(value),
             unit.empty() || unit == kPercent ? "" : " ", unit == kBytes ? "B" : unit);
}

// An amount of change, with the decimals that tell it from nothing and from `limit`.
std::string SignedAmount(double amount, int least_decimals, std::optional<double> limit) {
  if (amount == 0) return "0";
  const std::string_view plus = amount > 0 ? "+" : "";
  const std::optional<int> visible = DecimalsToTell(std::abs(amount), 0, least_decimals);
  if (!visible || std::abs(amount) >= 1e12) return Cat(plus, absl::StrFormat("%.2g", amount));
  const int decimals =
      limit ? DecimalsToTell(amount, *limit, *visible).value_or(*visible) : *visible;
  return Cat(plus, WithDecimals(amount, decimals));
}

// Empty if the change is too small to show, or has no percentage.
std::string RelativeText(double baseline, double delta, std::optional<double> allowed) {
  const double percent = 100 * delta / std::abs(baseline);
  if (!std::isfinite(percent) || std::abs(percent) < kLeastPercent) return "";
  if (allowed) allowed = 100 * *allowed / std::abs(baseline);
  return Cat(SignedAmount(percent, std::abs(percent) < 100 ? 1 : 0, allowed), "%");
}

// The change in the limit's terms: points for a share, an amount if the limit is one, and otherwise
// a percentage.
std::string ChangeText(double baseline, double current, std::optional<double> threshold,
                       std::string_view unit, std::string_view limit) {
  if (baseline == current) return "0";
  const double delta = current - baseline;
  if (unit == kPercent && std::abs(delta) < kLeastPoints)
    return !threshold ? "~" : delta > 0 ? "up by under 0.01pt" : "down by under 0.01pt";
  std::optional<double> allowed;
  if (threshold) allowed = *threshold - baseline;
  std::string relative = RelativeText(baseline, delta, allowed);
  const bool limit_is_relative = !limit.empty() && IsDigit(limit[0]) && Contains(limit, "%");
  if (unit == kPercent) {
    const std::string points = Cat(SignedAmount(delta, 2, allowed), "pt");
    const bool both = limit_is_relative && !Contains(limit, "pt") && !relative.empty();
    return both ? Cat(points, " (", relative, ")") : points;
  }
  if (!relative.empty() && (limit.empty() || limit_is_relative)) return relative;
  return Cat(delta > 0 ? "+" : "", FormatValue(delta, unit));
}

Figures ValueTexts(std::optional<double> baseline, std::optional<double> current,
                   std::optional<double> threshold, std::string_view unit) {
  Figures figures;
  if (baseline) figures.baseline = FormatValue(*baseline, unit);
  if (!current) return figures;
  figures.current = FormatValue(*current, unit);
  if (unit == kPercent && !threshold) return figures;
  for (const std::optional<double> other : {baseline, threshold}) {
    if (!other || *other == *current || FormatValue(*other, unit) != figures.current) continue;
    // Enough decimals to keep the four digits that FormatValue() would have shown.
    const int least = unit == kPercent ? 3 : std::abs(*current) < 1000 && unit != kBytes ? 1 : 0;
    const std::optional<int> decimals = DecimalsToTell(*other, *current, least);
    if (baseline) figures.baseline = Unscaled(*baseline, decimals, unit);
    figures.current = Unscaled(*current, decimals, unit);
    break;
  }
  return figures;
}

std::string SentenceOf(const PolicyChange& change) {
  const std::string what = Cat(change.kind, ": ", change.subject);
  if (change.before.empty()) return change.after.empty() ? what : Cat(what, ", ", change.after);
  if (change.after.empty()) return Cat(what, ", was ", change.before);
  return Cat(what, ", ", change.before, " → ", change.after);
}

std::string SampleCountText(double samples) { return WithDecimals(samples, 0); }

}  // namespace

Figures FiguresOf(const Finding& finding) {
  const std::optional<double> baseline = IfFinite(finding.baseline);
  const std::optional<double> current = IfFinite(finding.current);
  const std::optional<double> threshold =
      finding.status == Status::kInfo ? std::nullopt : IfFinite(finding.threshold);
  Figures figures = ValueTexts(baseline, current, threshold, finding.unit);
  if (baseline && current && (*baseline != *current || finding.change != Change::kRenamed)) {
    figures.change = ChangeText(*baseline, *current, threshold, finding.unit, finding.limit);
  } else if (finding.change >= Change::kAdded) {
    figures.change = NameOf(finding.change);
  }
  return figures;
}

Figures FiguresOf(double baseline, double current, std::string_view unit) {
  return FiguresOf({.unit = std::string(unit), .baseline = baseline, .current = current});
}

std::string LabelOf(const Finding& finding, bool whole) {
  const bool is_symbol = IsProfileMetric(finding.metric);
  const bool is_place_of_cause = !is_symbol && !finding.causes.empty() &&
                                 finding.causes[0].name != finding.name &&
                                 finding.causes[0].file == finding.file && finding.group.empty();
  std::string place = finding.group;
  if (!finding.file.empty() && finding.file.ends_with(finding.group) && !is_place_of_cause) {
    place = finding.line == 0 ? finding.file : Cat(finding.file, ":", std::to_string(finding.line));
  }
  return Describe(
      {is_symbol && !whole ? BriefSymbol(finding.name) : finding.name, place, finding.variant});
}

std::string SentenceOf(const Finding& finding) {
  if (!finding.message.empty()) return finding.message;
  const Figures figures = FiguresOf(finding);
  const bool both = !figures.baseline.empty() && !figures.current.empty();
  return Cat(LabelOf(finding), ": ", finding.metric, " ", figures.baseline, both ? " → " : "",
             figures.current, figures.change.empty() ? "" : Cat(" (", figures.change, ")"));
}

std::string PathText(std::span<const std::string> path, bool whole) {
  constexpr std::string_view kCalls = " › ";
  constexpr size_t kMostFrames = 5;
  if (whole) return Join(path, kCalls);
  path = WithoutEntryFrames(path);
  std::vector<std::string> frames;
  if (path.size() > kMostFrames) {
    frames.emplace_back("…");
    path = path.last(kMostFrames - 1);
  }
  for (const std::string& name : path) frames.push_back(BriefSymbol(name));
  return Join(frames, kCalls);
}

std::string NoiseText(const Finding& finding) {
  constexpr double kHopelessPercent = 1000;
  if (!finding.noise || (!IfFinite(finding.noise->spread) && !finding.note.empty())) return "";
  const Noise& noise = *finding.noise;
  const auto amount = [&](double size) {
    const int decimals = finding.unit == kPercent ? 2 : std::abs(size) < 100 ? 1 : 0;
    const std::string text = SignedAmount(std::abs(size), decimals, {});
    return Cat(size == 0 ? text : text.substr(1), finding.unit == kPercent ? "pt" : "%");
  };
  std::string text = IfFinite(noise.spread) ? Cat("±", amount(*noise.spread)) : "unknown";
  text += Cat(", from ", Counted(noise.baseline_runs, "baseline run"), " and ",
              WithThousands(noise.current_runs), " new");
  if (IfFinite(noise.detectable) && finding.status == Status::kInconclusive) {
    text += std::abs(*noise.detectable) < kHopelessPercent
                ? Cat("; it takes ", amount(*noise.detectable), " to be sure")
                : "; not even a tenfold change would be sure";
  }
  return text;
}

std::string PercentText(double percent) {
  if (std::abs(percent) < kLeastPercent) return "0.0%";
  return Cat(SignedAmount(percent, std::abs(percent) < 100 ? 1 : 0, {}), "%");
}

std::string IntervalText(const Finding& finding) {
  if (!finding.interval) return "";
  return Cat(PercentText(finding.interval->low), " to ", PercentText(finding.interval->high));
}

std::string LimitMeaning(std::string_view limit) {
  std::vector<std::string_view> parts;
  if (Contains(limit, " and ")) parts.emplace_back("a regression must exceed both amounts");
  if (Contains(limit, "pt")) parts.emplace_back("pt is a point of the whole, as from 20% to 21%");
  if (Contains(limit, "%") && IsDigit(limit[0]))
    parts.emplace_back("% is of the baseline's own value");
  if (Contains(limit, "ratchet")) parts.emplace_back("a baseline past the bound takes its place");
  return Join(parts, "; ");
}

std::string BaselineText(const SourceSummary& source) {
  if (source.baseline_origin.empty() && source.baseline_commit.empty()) return "none";
  std::vector<std::string> parts;
  const std::string_view commit = ShortCommit(source.baseline_commit);
  if (!Contains(source.baseline_origin, commit)) parts.push_back(Cat("commit ", commit));
  if (!source.baseline_origin.empty()) parts.push_back(source.baseline_origin);
  if (source.baseline_distance.value_or(0) > 0) {
    parts.push_back(Cat(Counted(*source.baseline_distance, "commit"), " back"));
  }
  if (source.baseline_runs > 1) parts.push_back(Counted(source.baseline_runs, "run"));
  return Join(parts, ", ");
}

std::vector<TreeFrame> WithoutEntryFrames(const std::vector<TreeFrame>& tree) {
  std::vector<TreeFrame> kept;
  uint32_t dropped = 0;  // Of the frames above this one.
  for (const TreeFrame& frame : tree) {
    dropped = std::min(dropped, frame.depth);
    if (frame.depth == dropped && IsEntryFrame(frame.name)) {
      ++dropped;
    } else {
      kept.emplace_back(frame).depth -= dropped;
    }
  }
  return kept.empty() ? tree : kept;
}

std::string SamplingText(const ProfileSummary& profile) {
  std::vector<std::string> parts;
  if (!profile.event.empty()) parts.push_back(profile.event);
  if (profile.samples > 0) {
    const bool differ = profile.baseline_samples > 0 && profile.baseline_samples != profile.samples;
    parts.push_back(Cat(differ ? Cat(SampleCountText(profile.baseline_samples), " → ") : "",
                        SampleCountText(profile.samples), " samples"));
  }
  return Join(parts, ", ");
}

std::vector<std::string> Loosenings(const Report& report, bool all) {
  std::vector<std::string> lines;
  std::vector<const PolicyChange*> wobbles;
  for (const PolicyChange& change : report.policy_changes) {
    change.is_wobble && !all ? wobbles.push_back(&change) : lines.push_back(SentenceOf(change));
  }
  if (wobbles.empty()) return lines;
  const PolicyChange& first = *wobbles[0];
  lines.push_back(
      wobbles.size() == 1
          ? SentenceOf(first)
          : Cat(Counted(wobbles.size(), "noisy value or share", "noisy values and shares"),
                " worsened in the baselines, each within its limit, such as ", first.subject, ", ",
                first.before, " → ", first.after));
  return lines;
}

std::string OnTestbed(std::string_view name, std::string_view testbed) {
  return testbed.empty() ? std::string(name) : Cat(name, " [", testbed, "]");
}

std::string_view ShortCommit(std::string_view label) {
  constexpr size_t kFullHash = 40;
  constexpr size_t kShortHash = 10;
  const bool hash = label.size() >= kFullHash && std::ranges::all_of(label, IsHexDigit);
  return hash ? label.substr(0, kShortHash) : label;
}

std::string ListText(std::span<const std::string> items, size_t most) {
  if (items.size() <= most) return Join(items, ", ");
  return Cat(Join(items.first(most), ", "), " and ", WithThousands(items.size() - most), " more");
}

std::string Headline(const HistoryReport& history) {
  if (!history.commit.empty()) {
    const size_t moved = history.series.size() + history.omitted_series;
    return Cat(ShortCommit(history.commit), " moved ",
               moved == 0 ? "nothing" : Counted(moved, "series", "series"));
  }
  if (history.series.empty()) return "No history";
  size_t steps = 0;
  size_t records = 0;
  for (const SeriesHistory& series : history.series) {
    steps += series.steps.size();
    records = std::max(records, series.points.size());
  }
  return Cat(steps == 0 ? "No step" : Counted(steps, "step"), " in ",
             Counted(history.series.size() + history.omitted_series, "series", "series"), " over ",
             Counted(records, "record"));
}

std::string Headline(const BacktestReport& backtest) {
  size_t false_alarms = 0;
  size_t records = 0;
  for (const RuleBacktest& rule : backtest.rules) {
    false_alarms += rule.false_alarms;
    records = std::max(records, rule.records);
  }
  if (records == 0) return "No record could be judged";
  return Cat(false_alarms == 0 ? "No false alarm" : Counted(false_alarms, "false alarm"), " from ",
             Counted(backtest.rules.size(), "rule"), " over ", Counted(records, "record"));
}

std::string LabelOf(const SeriesHistory& series) {
  return Describe({series.name, series.group, series.variant});
}

std::string LabelOf(const BacktestReport& backtest, const RuleBacktest& rule) {
  // The rules of one source are together.
  const bool several = backtest.rules.front().source != backtest.rules.back().source;
  return several ? Cat(rule.source, ": ", rule.id) : rule.id;
}

std::string Sparkline(const SeriesHistory& series, size_t width) {
  static constexpr std::array kBars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  // The bars span at least this part of the value, so that a quiet series looks flat.
  constexpr double kLeastRange = 0.1;
  std::vector<double> values;
  for (const HistoryPoint& point : series.points) {
    if (std::isfinite(point.value)) values.push_back(point.value);
  }
  if (values.empty()) return "";
  const size_t count = std::min(width, values.size());
  std::vector<double> medians;
  for (size_t i = 0; i < count; ++i) {
    const auto first = values.begin() + i * values.size() / count;
    const auto last = values.begin() + (i + 1) * values.size() / count;
    std::sort(first, last);
    medians.push_back(first[(last - first) / 2]);
  }
  const auto [low, high] = std::ranges::minmax(medians);
  const double range = std::max(high - low, std::abs(high) * kLeastRange);
  std::string line;
  for (const double median : medians) {
    const double height = (median - low) / range;
    line += kBars[std::isfinite(height) ? std::lround(height * (kBars.size() - 1)) : 0];
  }
  return line;
}

std::string TitleOf(const SeriesHistory& series, const SeriesHistory::Step& step) {
  if (step.point >= series.points.size() || series.points[step.point].date.empty()) return "";
  const HistoryPoint& point = series.points[step.point];
  return Cat(point.date.substr(0, point.date.find('T')), " ", point.subject);
}

std::string CommitOf(const SeriesHistory& series, const SeriesHistory::Step& step) {
  if (step.point >= series.points.size()) return "";
  return std::string(ShortCommit(series.points[step.point].label));
}

Change ChangeOf(const SeriesHistory& series, const SeriesHistory::Step& step) {
  if (series.better == Better::kNone || step.after == step.before) return Change::kChanged;
  const bool rose = step.after > step.before;
  return rose == (series.better == Better::kLower) ? Change::kRegressed : Change::kImproved;
}

std::string FalseAlarmCommits(const RuleBacktest& rule, size_t most) {
  std::vector<std::string> commits = rule.false_alarm_commits;
  for (std::string& commit : commits) commit.resize(ShortCommit(commit).size());
  return ListText(commits, most);
}

}  // namespace noworse
