#include "render/sections.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/memory.h"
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

bool IsOfEntryFrame(const Finding& finding) {
  return IsProfileMetric(finding.metric) && IsEntryFrame(finding.name);
}

Section SectionOfChange(const Finding& finding, bool gated) {
  if (finding.change == Change::kImproved) return Section::kImproved;
  // The metric has a direction, but the change is not shown to be worse or better.
  if (finding.change == Change::kChanged && finding.better != Better::kNone) {
    if (!gated && finding.in_doubt) return Section::kInconclusive;
    return finding.set_aside ? Section::kSetAside : Section::kNoise;
  }
  if (finding.change == Change::kUnchanged && !gated) return Section::kNoise;
  if (finding.change != Change::kRegressed) return Section::kOther;
  if (!gated) return Section::kWorse;
  // A finding that has a limit exceeded it, but was excused.
  return finding.limit.empty() ? Section::kWithinLimit : Section::kOther;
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
  return SectionOfChange(finding, gated);
}

void AddToEntry(const Finding& finding, Entry& entry) {
  if (LeadsEntry(finding.metric) && !LeadsEntry(entry.finding->metric)) {
    entry.also.insert(entry.also.begin(), std::exchange(entry.finding, &finding));
  } else {
    entry.also.push_back(&finding);
  }
}

std::string OtherMetricsText(const Entry& entry, bool uncut) {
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
  return ListText(parts, uncut ? SIZE_MAX : kMostMetrics);
}

std::string AlsoText(const Entry& entry, bool uncut) {
  constexpr size_t kMostCallers = 3;
  std::set<std::string_view> seen;
  std::vector<std::string> callers;
  for (const Finding* caller : entry.callers) {
    if (!IsOfEntryFrame(*caller) && seen.insert(caller->name).second)
      callers.push_back(BriefSymbol(caller->name));
  }
  std::string text = OtherMetricsText(entry, uncut);
  if (callers.empty()) return text;
  return Cat(text, text.empty() ? "" : "; ", "inherited by ",
             ListText(callers, uncut ? SIZE_MAX : kMostCallers));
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
  const size_t in_doubt = sections[Section::kInconclusive].size();
  return Cat("Nothing clearly worse or better", cut ? " among the largest changes" : "", scope,
             in_doubt > 0 ? Cat("; ", WithThousands(in_doubt), " in doubt") : "");
}

}  // namespace

std::string_view TitleOf(Section section) {
  static constexpr std::array kTitles = {"Failed",    "Warned",      "Inconclusive", "Waived",
                                         "Worse",     "Improved",    "Within limit", "Other",
                                         "Set aside", "Within noise"};
  return kTitles[static_cast<size_t>(section)];
}

Sections::Sections(const Report& report, Scope scope) : verdict_(report.verdict), scope_(scope) {
  CountOrigins(report);
  for (const RuleSummary& rule : report.rules) unlisted_ += rule.unlisted;
  if (scope != kEveryFinding) {
    Fold(report);
    IndexEntries();
    return;
  }
  for (const Finding& finding : report.findings) {
    entries_[static_cast<size_t>(SectionOf(finding, report.gated))].push_back({&finding});
  }
}

void Sections::IndexEntries() {
  std::map<std::string, std::string_view> symbols;
  for (const Section section : kSections) {
    for (const Entry& entry : (*this)[section]) {
      const Finding& f = *entry.finding;
      if (HoldsViolations(section))
        ++led_by_rule_[{f.rule, f.source, f.testbed}][static_cast<size_t>(section)];
      if (!f.story.empty()) first_of_story_.try_emplace(f.story, &f);
      if (!IsProfileMetric(f.metric)) continue;
      const auto known = symbols.try_emplace(BriefSymbol(f.name), f.name).first;
      if (known->second != f.name) shared_brief_names_.insert(known->first);
    }
  }
}

std::string Sections::OutcomeOf(const RuleSummary& rule) const {
  static constexpr std::array kWords = {"failed", "warned", "inconclusive", "waived"};
  const std::array series = {rule.failed, rule.warned, rule.inconclusive, rule.waived};
  const auto led = led_by_rule_.find({rule.id, rule.source, rule.testbed});
  std::vector<std::string> parts;
  for (size_t i = 0; i < series.size(); ++i) {
    const size_t rows =
        (led == led_by_rule_.end() ? 0 : led->second[i]) + (i == 0 ? rule.unlisted : 0);
    if (series[i] == 0) continue;
    parts.push_back(rows > 0 ? Cat(WithThousands(rows), " ", kWords[i]) : Cat(kWords[i], " too"));
  }
  if (!parts.empty()) return Join(parts, ", ");
  if (verdict_ == Verdict::kError) return "none failed so far";
  return rule.checked == 0 ? "nothing to check" : "passed";
}

void Sections::Fold(const Report& report) {
  // Each row's worst entry that is a violation, and its entry in each section.
  struct Row {
    Section worst = Section::kNoise;
    std::array<uint32_t, kSections.size()> ordinals = {};  // From 1.
  };
  const auto hash = [](const Finding* f) { return absl::HashOf(RowKeyOf(*f)); };
  const auto equal = [](const Finding* a, const Finding* b) {
    return RowKeyOf(*a) == RowKeyOf(*b);
  };
  absl::flat_hash_map<const Finding*, Row, decltype(hash), decltype(equal)> rows;
  rows.reserve(report.findings.size());
  const auto worst_entry_of = [&](const Finding& f, const std::string& name) -> Entry* {
    const Finding key = {.source = f.source, .testbed = f.testbed, .name = name, .group = f.group};
    const auto found = rows.find(&key);
    if (found == rows.end() || !HoldsViolations(found->second.worst)) return nullptr;
    const auto worst = static_cast<size_t>(found->second.worst);
    return &entries_[worst][found->second.ordinals[worst] - 1];
  };
  for (const Finding& finding : report.findings) {
    const Section section = SectionOf(finding, report.gated);
    const bool violates = finding.status != Status::kInfo;
    if (Entry* callee = violates || finding.caused_by.empty()
                            ? nullptr
                            : worst_entry_of(finding, finding.caused_by)) {
      callee->callers.push_back(&finding);
      continue;
    }
    if (!violates && (scope_ == kViolations || IsOfEntryFrame(finding))) continue;
    Row& row = rows[&finding];
    if (!violates && HoldsViolations(row.worst)) continue;
    std::vector<Entry>& list = entries_[static_cast<size_t>(section)];
    uint32_t& ordinal = row.ordinals[static_cast<size_t>(section)];
    if (ordinal > 0) {
      AddToEntry(finding, list[ordinal - 1]);
      continue;
    }
    if (violates) row.worst = std::min(row.worst, section);
    AppendLarge(list, {&finding}, report.findings.size());
    ordinal = static_cast<uint32_t>(list.size());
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
  const bool whole =
      IsProfileMetric(finding.metric) &&
      (scope_ == kEveryFinding || shared_brief_names_.contains(BriefSymbol(finding.name)));
  return Cat(SourcePrefix(finding),
             OnTestbed(LabelOf(finding, whole), several_testbeds_ ? finding.testbed : ""));
}

std::vector<Detail> Sections::DetailsOf(const Entry& entry, bool uncut) const {
  const Finding& finding = *entry.finding;
  std::vector<Detail> details;
  const auto add = [&](std::string_view label, std::string_view text) {
    if (!text.empty()) details.push_back({label, ReplaceAll(Trim(text), "\n", " ")});
  };
  add("was", finding.renamed_from);
  add("cause", BriefSymbol(finding.caused_by));
  constexpr size_t kMostCauses = 3;
  std::ranges::move(DetailsOfCauses(finding, scope_ == kEveryFinding ? SIZE_MAX : kMostCauses),
                    std::back_inserter(details));
  constexpr size_t kMostLocations = 5;
  const size_t shown = scope_ == kEveryFinding ? finding.locations.size()
                                               : std::min(finding.locations.size(), kMostLocations);
  for (size_t i = 0; i < shown; ++i) details.push_back(DetailOf(finding.locations[i]));
  if (shown < finding.locations.size())
    add("at", Counted(finding.locations.size() - shown, "more place"));
  if (finding.status != Status::kInfo) {
    add("advice", finding.advice);
    add(finding.status == Status::kInconclusive ? "try" : "fix", finding.remedy);
  }
  add("95%", IntervalText(finding));
  if (finding.direction_assumed && finding.change <= Change::kImproved)
    add("note", Cat(NameOf(finding.better), " is assumed to be better"));
  if (finding.status == Status::kInfo) {
    // A benchmark's or a symbol's metrics move together, so only the first is shown.
    const bool exact = finding.samples.empty() && !IsProfileShare(finding);
    if (exact && finding.change < Change::kAdded) add("also", AlsoText(entry, uncut));
    add("note", finding.note);
    return details;
  }
  if (WithoutEntryFrames(finding.path).size() > 1) {
    add("path", PathText(finding.path, /*whole=*/scope_ == kEveryFinding));
  }
  add("also", AlsoText(entry, uncut));
  add("noise", NoiseText(finding));
  add("note", finding.note);
  return details;
}

std::vector<std::string> Sections::Explanation(const Entry& entry) const {
  std::vector<std::string> lines;
  if (const auto first = first_of_story_.find(entry.finding->story);
      first != first_of_story_.end() && first->second == entry.finding)
    lines.push_back(Printable(entry.finding->story));
  lines.push_back(Printable(SentenceOf(*entry.finding)));
  for (const Detail& detail : DetailsOf(entry)) {
    lines.push_back(Cat(detail.label, ": ", Printable(detail.text)));
  }
  return lines;
}

std::vector<std::string> StoriesOf(const Report& report) {
  constexpr size_t kMostStories = 5;
  std::vector<std::string> stories;
  std::map<std::string_view, size_t> findings;
  for (const Finding& finding : report.findings) {
    if (!finding.story.empty() && ++findings[finding.story] == 1) stories.push_back(finding.story);
  }
  std::ranges::stable_sort(stories, std::greater(),
                           [&](const std::string& story) { return findings[story]; });
  stories.resize(std::min(stories.size(), kMostStories));
  return stories;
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
  const auto add = [&](size_t count, std::string_view what) {
    if (count > 0) parts.push_back(Counted(count, what));
  };
  const std::vector<Entry>& waived = sections[Section::kWaived];
  const size_t unsettled = std::ranges::count_if(waived, [](const Entry& entry) {
    return entry.finding->unsettled && std::ranges::all_of(entry.also, &Finding::unsettled);
  });
  add(sections.CountOf(Section::kFailed), "failure");
  add(sections[Section::kWarned].size(), "warning");
  add(sections[Section::kInconclusive].size(), "unsettled change");
  add(waived.size() - unsettled, "waived regression");
  add(unsettled, "waived unsettled change");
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
