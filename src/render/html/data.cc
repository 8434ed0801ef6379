#include "render/html/data.h"

#include <cmath>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "model/units.h"
#include "render/history_wording.h"
#include "render/json/field_writer.h"
#include "render/sections.h"
#include "render/wording.h"

namespace noworse::html_data {
namespace {

void WriteList(std::string_view key, const auto& items, JsonWriter& json, const auto& write) {
  json.Key(key).Array([&] {
    for (const auto& item : items) write(item);
  });
}

// Each on one line.
void WriteTexts(std::initializer_list<std::string_view> texts, JsonWriter& json) {
  for (const std::string_view text : texts) json.String(Printable(text));
}

void WriteEvidence(const Finding& finding, std::span<const Detail> details, JsonWriter& json) {
  const FieldWriter field(json);
  field("message", SentenceOf(finding));
  WriteList("details", details, json, [&](const Detail& detail) {
    json.Array([&] { WriteTexts({detail.label, detail.text}, json); });
  });
  field("name", finding.name);
  field("source", finding.source);
  field("testbed", finding.testbed);
  field("group", finding.group);
  field("path", finding.path);
  field("unit", finding.unit);
  field("threshold", finding.threshold);
  field("baseline_samples", finding.baseline_samples);
  field("samples", finding.samples);
  field("history", finding.history);
}

// A list, not an object, since there may be a million.
void WriteRow(const Digest& digest, const Entry& entry, Section section, bool folded,
              JsonWriter& json) {
  const Finding& finding = *entry.finding;
  const Figures figures = FiguresOf(finding);
  const double baseline = finding.baseline.value_or(NAN);
  const double value = finding.value.value_or(NAN);
  json.String(TitleOf(section));
  json.Bool(folded);
  WriteTexts({digest.Label(finding), finding.metric, figures.baseline, figures.value,
              figures.change, finding.limit, finding.rule},
             json);
  json.Number(baseline);
  json.Number(value);
  json.Number(finding.unit == kPercent ? value - baseline : finding.change_percent.value_or(NAN));
  const std::vector<Detail> details = digest.DetailsOf(entry);
  if (finding.status != Status::kInfo || !details.empty() || finding.unit == kPercent ||
      !finding.path.empty() || !finding.samples.empty() || !finding.history.empty()) {
    json.Object([&] { WriteEvidence(finding, details, json); });
  }
}

// Every finding has a row. Those that a judged entry already tells of are marked as folded.
void WriteRows(const Report& report, JsonWriter& json) {
  const Digest causes(report, Digest::kCauses);
  const Digest everything(report, Digest::kEveryFinding);
  const auto index_of = [&](const Finding* finding) { return finding - report.findings.data(); };
  std::vector<const Entry*> entries(report.findings.size());
  std::vector<bool> folded(report.findings.size(), true);
  for (const Section section : kSections) {
    for (const Entry& entry : causes[section]) {
      entries[index_of(entry.finding)] = &entry;
      folded[index_of(entry.finding)] = false;
      for (const Finding* other : entry.also) folded[index_of(other)] = IsJudged(section);
    }
  }
  for (const Section section : kSections) {
    for (const Entry& alone : everything[section]) {
      const size_t index = index_of(alone.finding);
      json.Array([&] {
        WriteRow(causes, entries[index] ? *entries[index] : alone, section, folded[index], json);
      });
    }
  }
}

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
        field("tree", profile.tree);
      });
    }
  }
}

void WriteContext(const Report& report, JsonWriter& json) {
  WriteList("policy_changes", report.policy_changes, json,
            [&](const PolicyChange& change) { WriteTexts({SentenceOf(change)}, json); });
  WriteList("rules", report.rules, json, [&](const RuleSummary& rule) {
    json.Array([&] {
      WriteTexts({rule.id, OnTestbed(rule.source, rule.testbed), rule.limit,
                  WithThousands(rule.checked), OutcomeText(rule, report.verdict)},
                 json);
    });
  });
  WriteList("sources", report.sources, json, [&](const SourceSummary& source) {
    json.Array([&] {
      WriteTexts({OnTestbed(source.name, source.testbed), source.format,
                  WithThousands(source.series), BaselineText(source)},
                 json);
    });
  });
}

void WriteSeries(const SeriesHistory& series, JsonWriter& json) {
  const FieldWriter field(json);
  field("label", LabelOf(series));
  field("source", series.source);
  field("metric", series.metric);
  field("unit", series.unit);
  field("points", series.points);
  WriteList("steps", series.steps, json, [&](const SeriesHistory::Step& step) {
    const Figures figures = FiguresOf(step.before, step.after, series.unit);
    json.Object([&] {
      field("point", step.point);
      field("change", ChangeOf(series, step));
      field("text", Cat(figures.change, " at ", CommitOf(series, step), ": ", figures.baseline,
                        " → ", figures.value));
    });
  });
}

}  // namespace
}  // namespace noworse::html_data

namespace noworse {

void WritePageData(const Report& report, std::ostream& out) {
  JsonWriter json(out, JsonWriter::kSpelledOut);
  const FieldWriter field(json);
  json.Object([&] {
    json.Key("kind").String("report");
    field("verdict", VerdictWord(report));
    field("headline", Headline(report));
    field("errors", report.errors);
    field("alerts", report.alerts);
    field("warnings", report.warnings);
    field("notes", report.notes);
    field("next_steps", report.next_steps);
    field("omitted", report.omitted_findings);
    field("hot_spots", report.hot_spots);
    html_data::WriteContext(report, json);
    json.Key("profiles").Array([&] { html_data::WriteProfiles(report, json); });
    json.Key("rows").Array([&] { html_data::WriteRows(report, json); });
  });
}

void WritePageData(const HistoryReport& history, std::ostream& out) {
  JsonWriter json(out, JsonWriter::kSpelledOut);
  const FieldWriter field(json);
  json.Object([&] {
    json.Key("kind").String("history");
    field("headline", Headline(history));
    field("warnings", history.warnings);
    field("omitted", history.omitted_series);
    html_data::WriteList("series", history.series, json, [&](const SeriesHistory& series) {
      json.Object([&] { html_data::WriteSeries(series, json); });
    });
  });
}

}  // namespace noworse
