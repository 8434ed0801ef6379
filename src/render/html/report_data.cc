#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <span>
#include <tuple>

#include "base/text.h"
#include "base/utf8.h"
#include "model/units.h"
#include "model/work.h"
#include "render/html/data.h"
#include "render/json/writer.h"
#include "render/places.h"
#include "render/sections.h"
#include "render/wording.h"

namespace noworse::html {
namespace {

// Writes each text as a string of one line.
void WriteTexts(std::initializer_list<std::string_view> texts, JsonWriter& json) {
  for (const std::string_view text : texts) json.String(Printable(text));
}

// The change, in percent, from which the noise no longer explains it. It lies on the limit's side.
std::optional<double> SureChangeOf(const Finding& finding) {
  if (!finding.noise || !finding.noise->detectable || !finding.baseline) return std::nullopt;
  const double allowed = finding.threshold.value_or(*finding.baseline) - *finding.baseline;
  return std::copysign(*finding.noise->detectable,
                       allowed != 0 ? allowed : finding.change_percent.value_or(0));
}

// What rows are sorted by: points for a share, and otherwise percent. A change from nothing is
// larger than any other.
double ChangeToSortBy(const Finding& finding) {
  if (!finding.current || (!finding.baseline && finding.status == Status::kInfo)) return NAN;
  const double gain = *finding.current - finding.baseline.value_or(0);
  if (finding.unit == kPercent) return finding.baseline ? gain : NAN;
  if (finding.baseline.value_or(0) != 0) return finding.change_percent.value_or(NAN);
  return gain == 0 ? 0 : std::copysign(std::numeric_limits<double>::max(), gain);
}

void WriteFrames(std::string_view key, const std::vector<TreeFrame>& frames, JsonWriter& json) {
  const FieldWriter field(json);
  json.Key(key).List(frames, [&](const TreeFrame& frame) {
    json.Object([&] {
      json_fields::Fields(frame, field);
      field("label", BriefSymbol(frame.name));
    });
  });
}

// The finding of the entry that tells most of where the change lies, or null if none tells any.
const Finding* TracedFindingOf(const Entry& entry) {
  const auto detail = [](const Finding* f) {
    return std::tuple(!f->tree.empty(), !f->excerpts.empty(), !f->causes.empty());
  };
  const Finding* best = entry.finding;
  for (const Finding* other : entry.also) {
    if (best->locations.empty() && detail(other) > detail(best)) best = other;
  }
  return detail(best) != std::tuple(false, false, false) || !best->locations.empty() ? best
                                                                                     : nullptr;
}

// What a cause's amounts count in one iteration, as "allocations". Empty for those of a profile,
// whose finding has its own figures.
std::string CountedBy(const Cause& cause) {
  return IsProfileMetric(cause.metric) ? "" : std::string(WordsFor(cause.metric).many);
}

// None if the finding's own function is its only cause, and nothing more is known of it.
std::span<const Cause> CausesWorthListing(const Finding& finding) {
  const std::span<const Cause> causes = finding.causes;
  const bool says_nothing = causes.size() == 1 && CountedBy(causes[0]).empty() &&
                            causes[0].text.empty() &&
                            PlainSymbol(causes[0].name) == PlainSymbol(finding.name);
  return causes.first(says_nothing ? 0 : causes.size());
}

void WriteTrace(const Finding& finding, JsonWriter& json) {
  const FieldWriter field(json);
  field("counts", finding.causes.empty() ? std::string() : CountedBy(finding.causes[0]));
  json.Key("causes").List(CausesWorthListing(finding), [&](const Cause& cause) {
    json.Object([&] {
      json_fields::Fields(cause, field);
      field("label", BriefSymbol(cause.name));
      field("counts", CountedBy(cause));
      field("via_label", BriefSymbol(cause.via));
    });
  });
  field("locations", finding.locations);
  field("excerpts", finding.excerpts);
  WriteFrames("tree", WithoutEntryFrames(finding.tree), json);
}

std::string SpreadOf(const Finding& finding) {
  if (!finding.noise) return "";
  const std::string text = NoiseText({.unit = finding.unit, .noise = finding.noise});
  return text.substr(0, text.find(", "));
}

class RowWriter {
 public:
  RowWriter(const Report& report, JsonWriter& json)
      : report_(report), causes_(report, Sections::kCauses), json_(json) {
    for (const RuleSummary& rule : report.rules) limits_[{rule.source, rule.id}] = rule.limit;
  }

  // Every finding has a row. One that a violation's entry already mentions is marked as folded.
  void WriteAll() {
    const auto index_of = [&](const Finding* finding) { return finding - report_.findings.data(); };
    std::vector<const Entry*> entries(report_.findings.size());
    std::vector<bool> folded(report_.findings.size(), true);
    for (const Section section : kSections) {
      for (const Entry& entry : causes_[section]) {
        entries[index_of(entry.finding)] = &entry;
        folded[index_of(entry.finding)] = false;
        for (const Finding* other : entry.also) folded[index_of(other)] = HoldsViolations(section);
      }
    }
    const Sections everything(report_, Sections::kEveryFinding);
    for (const Section section : kSections) {
      for (const Entry& alone : everything[section]) {
        const Finding& finding = *alone.finding;
        if (!HoldsViolations(section) && IsProfileMetric(finding.metric) &&
            IsEntryFrame(finding.name))
          continue;
        const size_t index = index_of(&finding);
        json_.Array(
            [&] { WriteRow(entries[index] ? *entries[index] : alone, section, folded[index]); });
      }
    }
  }

 private:
  // A finding that breaks no limit names none, so it has its rule's.
  std::string_view LimitOf(const Finding& finding) const {
    const auto found = limits_.find({finding.source, finding.rule});
    return !finding.limit.empty() || found == limits_.end() ? finding.limit : found->second;
  }

  // A row is a list rather than an object, since there may be a million of them.
  void WriteRow(const Entry& entry, Section section, bool folded) {
    const Finding& finding = *entry.finding;
    const Figures figures = FiguresOf(finding);
    json_.String(TitleOf(section));
    json_.Bool(folded);
    WriteTexts({causes_.Label(finding), finding.metric, figures.baseline, figures.current,
                figures.change, SpreadOf(finding), LimitOf(finding), finding.rule},
               json_);
    json_.Number(finding.baseline.value_or(NAN));
    json_.Number(finding.current.value_or(NAN));
    json_.Number(ChangeToSortBy(finding));
    std::vector<Detail> details = causes_.DetailsOf(entry, /*uncut=*/true);
    if (finding.status == Status::kInfo && details.empty() && finding.unit != kPercent &&
        finding.path.empty() && finding.samples.empty() && finding.history.empty())
      return;
    // The page shows every cause and every place in views of their own.
    std::erase_if(details, [&](const Detail& detail) {
      return detail.label == "at" || detail.label == kQuote ||
             (detail.label == "cause" && detail.text != BriefSymbol(finding.caused_by));
    });
    AddMeanings(finding, details);
    json_.Object([&] {
      WriteEvidence(finding, details);
      if (const Finding* traced = TracedFindingOf(entry))
        json_.Key("trace").Object([&] { WriteTrace(*traced, json_); });
    });
  }

  void AddMeanings(const Finding& finding, std::vector<Detail>& details) const {
    if (finding.status == Status::kInfo && !NoiseText(finding).empty())
      details.push_back({"noise", NoiseText(finding)});
    const std::string meaning = LimitMeaning(LimitOf(finding));
    if (!LimitOf(finding).empty())
      details.push_back({"limit", Cat(LimitOf(finding), meaning.empty() ? "" : ": ", meaning)});
    if (!IsProfileMetric(finding.metric)) return;
    details.push_back({"metric", Cat(finding.metric,
                                     finding.metric.starts_with(kSelf)
                                         ? " is the function's own cost, without its callees"
                                         : " is the function's cost with its callees",
                                     ", on all call paths together")});
  }

  void WriteEvidence(const Finding& finding, std::span<const Detail> details) {
    const FieldWriter field(json_);
    field("message", SentenceOf(finding));
    json_.Key("details").List(details, [&](const Detail& detail) {
      json_.Array([&] { WriteTexts({detail.label, detail.text}, json_); });
    });
    field("name", finding.name);
    field("source", finding.source);
    field("testbed", finding.testbed);
    field("group", finding.group);
    json_.Key("path").List(WithoutEntryFrames(finding.path),
                           [&](const std::string& name) { json_.String(name); });
    field("unit", finding.unit);
    field("threshold", finding.threshold);
    if (!finding.story.empty()) field("story", finding.story);
    if (finding.unit != kPercent && std::isfinite(finding.change_percent.value_or(NAN)) &&
        (finding.interval || finding.noise)) {
      json_.Key("margins").Object([&] {
        field("change", finding.change_percent);
        field("interval", finding.interval);
        field("sure", SureChangeOf(finding));
      });
    }
    field("baseline_samples", finding.baseline_samples);
    field("samples", finding.samples);
    field("history", finding.history);
  }

  const Report& report_;
  const Sections causes_;
  JsonWriter& json_;
  std::map<std::pair<std::string_view, std::string_view>, std::string_view> limits_;
};

void WriteProfiles(const Report& report, JsonWriter& json) {
  const FieldWriter field(json);
  for (const SourceSummary& source : report.sources) {
    for (const ProfileSummary& profile : source.profiles) {
      if (profile.tree.empty()) continue;
      json.Object([&] {
        field("source", source.name);
        field("testbed", source.testbed);
        field("group", profile.group);
        field("sampling", SamplingText(profile));
        WriteFrames("tree", WithoutEntryFrames(profile.tree), json);
        WriteFrames("functions", profile.functions, json);
      });
    }
  }
}

// The figures that a finding on coverage or on a linter's findings gives for each file.
void AddFiguresByFile(const Finding& finding,
                      std::map<std::string, std::vector<std::string>>& files) {
  const bool is_coverage = finding.metric.ends_with("coverage");
  if ((!is_coverage && finding.metric != "findings") || finding.change == Change::kUnchanged)
    return;
  for (const Cause& part : finding.causes)
    AddOnce(files[part.file.empty() ? part.name : part.file], Cat("worsens ", finding.name));
  const std::string& file = is_coverage ? finding.name : finding.group;
  if (!finding.causes.empty() || file.find_first_of("./") == std::string::npos) return;
  const Figures figures = FiguresOf(finding);
  AddOnce(files[finding.locations.empty() ? file : finding.file],
          Cat(is_coverage ? finding.metric : finding.name, " ", figures.baseline,
              figures.baseline.empty() ? "" : " → ", figures.current,
              figures.change.empty() ? "" : Cat(" (", figures.change, ")")));
}

void WriteFiles(const Report& report, JsonWriter& json) {
  std::map<std::string, std::vector<std::string>> files;
  for (const Finding& finding : report.findings) AddFiguresByFile(finding, files);
  for (const auto& file : files) {
    json.Object([&] {
      FieldWriter{json}("file", file.first);
      FieldWriter{json}("figures", file.second);
    });
  }
}

void WriteContext(const Report& report, JsonWriter& json) {
  const Sections violations(report, Sections::kViolations);
  json.Key("rules").List(report.rules, [&](const RuleSummary& rule) {
    json.Array([&] {
      WriteTexts({rule.id, OnTestbed(rule.source, rule.testbed), rule.limit,
                  WithThousands(rule.checked), violations.OutcomeOf(rule)},
                 json);
    });
  });
  json.Key("sources").List(report.sources, [&](const SourceSummary& source) {
    json.Array([&] {
      WriteTexts({OnTestbed(source.name, source.testbed), source.format,
                  WithThousands(source.series), BaselineText(source)},
                 json);
    });
  });
}

}  // namespace

void WritePageData(const Report& report, std::ostream& out) {
  JsonWriter json(out, JsonWriter::kSpelledOut);
  const FieldWriter field(json);
  json.Object([&] {
    json.Key("kind").String("report");
    field("verdict", VerdictWord(report));
    field("headline", Headline(report));
    field("stories", StoriesOf(report));
    field("errors", report.errors);
    field("alerts", report.alerts);
    field("warnings", report.warnings);
    field("notes", report.notes);
    field("next_steps", report.next_steps);
    field("policy_changes", Loosenings(report, /*all=*/false));
    field("omitted", report.omitted_findings);
    field("hot_spots", report.hot_spots);
    WriteContext(report, json);
    json.Key("files").Array([&] { WriteFiles(report, json); });
    json.Key("profiles").Array([&] { WriteProfiles(report, json); });
    json.Key("rows").Array([&] { RowWriter(report, json).WriteAll(); });
  });
}

}  // namespace noworse::html
