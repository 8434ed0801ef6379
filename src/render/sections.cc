#include "render/sections.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "base/utf8.h"
#include "io/files.h"
#include "model/units.h"
#include "render/wording.h"

namespace noworse {
namespace {

// Source, testbed, group, name and variant.
using RowKey = std::array<std::string_view, 5>;

RowKey RowKeyOf(const Finding& finding) {
  return {finding.source, finding.testbed, finding.group, finding.name, finding.variant};
}

bool IsProfileShare(const Finding& finding) {
  return finding.unit == kPercent && (finding.metric == kSelf || finding.metric == kTotal);
}

Section SectionOf(const Finding& finding, bool gated) {
  switch (finding.status) {
    case Status::kFail:
      return Section::kFailed;
    case Status::kWarn:
      return Section::kWarned;
    case Status::kInconclusive:
      return Section::kInconclusive;
    case Status::kWaived:
      return Section::kWaived;
    case Status::kInfo:
      break;
  }
  if (finding.change == Change::kImproved) return Section::kImproved;
  // A change in a metric with a direction that is neither worse nor better is within the noise.
  if (finding.change == Change::kChanged && finding.better != Better::kNone) return Section::kNoise;
  if (finding.change != Change::kRegressed) return Section::kOther;
  if (!gated) return Section::kWorse;
  // A finding that has a limit exceeded it, but was excused.
  return finding.limit.empty() ? Section::kWithinLimit : Section::kOther;
}

// Time or complexity leads a row's entry. Without those, its worst metric does.
void AddToEntry(const Finding& finding, Entry& entry) {
  const auto leads = [](const Finding& f) {
    return f.metric == "time" || f.metric == "complexity";
  };
  if (leads(finding) && !leads(*entry.finding)) {
    entry.also.insert(entry.also.begin(), std::exchange(entry.finding, &finding));
  } else {
    entry.also.push_back(&finding);
  }
}

std::string OtherMetricsText(const Entry& entry) {
  constexpr size_t kMostMetrics = 4;
  std::vector<std::string> parts;
  for (const Finding* other : entry.also) {
    const Figures figures = FiguresOf(*other);
    std::string part = Cat(other->metric, " ", other->baseline ? figures.change : figures.current);
    if (other->status != Status::kInfo && other->rule != entry.finding->rule) {
      part += Cat(" (", other->rule, ")");
    }
    parts.push_back(std::move(part));
  }
  return ListText(parts, kMostMetrics);
}

std::string AlsoText(const Entry& entry) {
  constexpr size_t kMostCallers = 3;
  std::set<std::string_view> seen;
  std::vector<std::string> callers;
  for (const Finding* caller : entry.callers) {
    if (seen.insert(caller->name).second) callers.push_back(BriefName(caller->name));
  }
  std::string text = OtherMetricsText(entry);
  if (callers.empty()) return text;
  return Cat(text, text.empty() ? "" : "; ", "inherited by ", ListText(callers, kMostCallers));
}

std::string JoinedWithAnd(std::vector<std::string> parts) {
  if (parts.size() < 2) return Join(parts, "");
  const std::string last = std::move(parts.back());
  parts.pop_back();
  return Cat(Join(parts, ", "), " and ", last);
}

std::string UngatedHeadline(const Report& report) {
  size_t series = 0;
  for (const SourceSummary& source : report.sources) series += source.series;
  const std::string scope = series > 0 ? Cat(" in ", Counted(series, "series", "series")) : "";
  const auto changed = [](const Finding& finding) { return finding.change != Change::kUnchanged; };
  if (std::ranges::none_of(report.findings, changed)) return Cat("No change", scope);
  const Sections sections(report, Sections::kCauses);
  std::vector<std::string> parts;
  for (const Section section : {Section::kWorse, Section::kImproved}) {
    if (sections[section].empty()) continue;
    parts.push_back(Cat(WithThousands(sections[section].size()), " ", Lower(TitleOf(section))));
  }
  const bool cut = report.omitted_findings > 0;
  if (!parts.empty()) return Cat(cut ? "At least " : "", JoinedWithAnd(parts), scope);
  return Cat("Nothing clearly worse or better", cut ? " among the largest changes" : "", scope);
}

}  // namespace

std::string_view TitleOf(Section section) {
  static constexpr std::array kTitles = {"Failed",       "Warned", "Inconclusive",
                                         "Waived",       "Worse",  "Improved",
                                         "Within limit", "Other",  "Within noise"};
  return kTitles[static_cast<size_t>(section)];
}

Sections::Sections(const Report& report, Scope scope) : scope_(scope) {
  CountOrigins(report);
  if (scope != kEveryFinding) {
    Fold(report);
    return;
  }
  for (const Finding& finding : report.findings) {
    entries_[static_cast<size_t>(SectionOf(finding, report.gated))].push_back({&finding});
  }
}

void Sections::Fold(const Report& report) {
  std::map<std::pair<RowKey, Section>, size_t> positions;
  std::map<RowKey, std::pair<Section, size_t>> violations;  // Each row's worst entry.
  for (const Finding& finding : report.findings) {
    const Section section = SectionOf(finding, report.gated);
    const RowKey row = RowKeyOf(finding);
    if (!HoldsViolations(section)) {
      const auto callee =
          violations.find({finding.source, finding.testbed, finding.group, finding.caused_by, ""});
      if (!finding.caused_by.empty() && callee != violations.end()) {
        const auto [its_section, index] = callee->second;
        entries_[static_cast<size_t>(its_section)][index].callers.push_back(&finding);
        continue;
      }
      if (scope_ == kViolations || violations.contains(row)) continue;
    }
    std::vector<Entry>& list = entries_[static_cast<size_t>(section)];
    const auto [entry, fresh] = positions.try_emplace({row, section}, list.size());
    if (!fresh) {
      AddToEntry(finding, list[entry->second]);
      continue;
    }
    if (HoldsViolations(section)) violations.try_emplace(row, section, list.size());
    list.push_back({&finding});
  }
}

void Sections::CountOrigins(const Report& report) {
  std::set<std::string_view> testbeds;
  std::set<std::string_view> sources(report.skipped_sources.begin(), report.skipped_sources.end());
  for (const SourceSummary& source : report.sources) {
    testbeds.insert(source.testbed);
    sources.insert(source.name);
  }
  for (const Finding& finding : report.findings) {
    testbeds.insert(finding.testbed);
    sources.insert(finding.source);
  }
  several_testbeds_ = testbeds.size() > 1;
  several_sources_ = sources.size() > 1;
}

std::string Sections::SourcePrefix(const Finding& finding) const {
  return several_sources_ ? Cat(finding.source, ": ") : "";
}

std::string Sections::Label(const Finding& finding) const {
  return Cat(SourcePrefix(finding),
             OnTestbed(LabelOf(finding), several_testbeds_ ? finding.testbed : ""));
}

std::vector<Detail> Sections::DetailsOf(const Entry& entry) const {
  const Finding& finding = *entry.finding;
  std::vector<Detail> details;
  const auto add = [&](std::string_view label, std::string_view text) {
    if (!text.empty()) details.push_back({label, ReplaceAll(Trim(text), "\n", " ")});
  };
  add("was", finding.renamed_from);
  add("cause", finding.caused_by);
  add("cause", CausesText(finding));
  add("95%", IntervalText(finding));
  constexpr size_t kMostLocations = 5;
  const size_t shown = scope_ == kEveryFinding ? finding.locations.size()
                                               : std::min(finding.locations.size(), kMostLocations);
  for (size_t i = 0; i < shown; ++i) add("at", LocationText(finding.locations[i]));
  if (shown < finding.locations.size())
    add("at", Counted(finding.locations.size() - shown, "more place"));
  if (finding.direction_assumed && finding.change <= Change::kImproved)
    add("note", Cat(NameOf(finding.better), " is assumed to be better"));
  if (finding.status == Status::kInfo) {
    // A benchmark's or a symbol's metrics move together, so only the first is shown.
    const bool exact = finding.samples.empty() && !IsProfileShare(finding);
    if (exact && finding.change < Change::kAdded) add("also", AlsoText(entry));
    add("note", finding.note);
    return details;
  }
  if (finding.path.size() > 1) {
    add("path", PathText(finding.path, /*whole=*/scope_ == kEveryFinding));
  }
  add("also", AlsoText(entry));
  add("noise", NoiseText(finding));
  add("note", finding.note);
  add("advice", finding.advice);
  add(finding.status == Status::kInconclusive ? "try" : "fix", finding.remedy);
  return details;
}

std::vector<std::string> Sections::Explanation(const Entry& entry) const {
  std::vector<std::string> lines = {Printable(SentenceOf(*entry.finding))};
  for (const Detail& detail : DetailsOf(entry)) {
    lines.push_back(Cat(detail.label, ": ", Printable(detail.text)));
  }
  return lines;
}

std::string VerdictWord(const Report& report) {
  static constexpr std::array kWords = {"ERROR", "FAIL", "INCONCLUSIVE", "PASS"};
  if (!report.gated && report.verdict == Verdict::kPass) return "";
  return kWords[static_cast<size_t>(report.verdict)];
}

std::string Headline(const Report& report) {
  if (VerdictWord(report).empty()) return UngatedHeadline(report);
  const Sections sections(report, Sections::kViolations);
  std::vector<std::string> parts;
  const auto add = [&](Section section, std::string_view singular, std::string_view plural) {
    const size_t count = sections[section].size();
    if (count > 0) parts.push_back(Counted(count, singular, plural));
  };
  add(Section::kFailed, "failure", "failures");
  add(Section::kWarned, "warning", "warnings");
  add(Section::kInconclusive, "unsettled change", "unsettled changes");
  add(Section::kWaived, "waived regression", "waived regressions");
  if (report.verdict == Verdict::kError) {
    return Cat("could not judge", parts.empty() ? "" : " everything; so far ",
               JoinedWithAnd(parts));
  }
  size_t checks = 0;
  for (const RuleSummary& rule : report.rules) checks += rule.checked;
  if (parts.empty() && checks == 0)
    return report.skipped_sources.empty() ? "nothing was checked"
                                          : "the change affects nothing that is gated";
  std::string headline = parts.empty() ? "nothing past its limit" : JoinedWithAnd(parts);
  if (checks > 0) headline += Cat(" in ", Counted(checks, "check"));
  if (report.strict && report.verdict == Verdict::kInconclusive) {
    headline += ", which fails under --strict";
  }
  return headline;
}

Anchor AnchorOf(const Report& report, const Finding& finding) {
  if (!finding.file.empty()) return {JoinPath(report.folder, finding.file), finding.line};
  Anchor anchor;
  for (const RuleSummary& rule : report.rules) {
    if (rule.id != finding.rule || rule.file.empty()) continue;
    anchor = {JoinPath(report.folder, rule.file), rule.line};
    if (rule.source == finding.source) break;
  }
  return anchor;
}

Anchor AnchorOf(const Report& report, const Location& location) {
  return {location.file.empty() ? "" : JoinPath(report.folder, location.file), location.line};
}

}  // namespace noworse
