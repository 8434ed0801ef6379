// The HTML report: the files of page/ in one document, with the data as JSON that is safe inside a
// <script> element. page/types.js describes the data. Figures and sentences are worded here, so
// that they read as in the other formats.

#include <algorithm>
#include <cmath>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/embedded.h"
#include "base/text.h"
#include "base/utf8.h"
#include "model/report.h"
#include "model/units.h"
#include "render/formats.h"
#include "render/json/writer.h"
#include "render/sections.h"
#include "render/wording.h"

namespace noworse {

// The files of page/, compiled in by CMake.
std::span<const EmbeddedFile> EmbeddedPage();

namespace html {
namespace {

// Writes each text as a string of one line.
void WriteTexts(std::initializer_list<std::string_view> texts, JsonWriter& json) {
  for (const std::string_view text : texts) json.String(Printable(text));
}

void WriteEvidence(const Finding& finding, std::span<const Detail> details, JsonWriter& json) {
  const FieldWriter field(json);
  field("message", SentenceOf(finding));
  json.Key("details").List(details, [&](const Detail& detail) {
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

// A row is a list rather than an object, since there may be a million of them.
void WriteRow(const Sections& sections, const Entry& entry, Section section, bool folded,
              JsonWriter& json) {
  const Finding& finding = *entry.finding;
  const Figures figures = FiguresOf(finding);
  const double baseline = finding.baseline.value_or(NAN);
  const double value = finding.current.value_or(NAN);
  json.String(TitleOf(section));
  json.Bool(folded);
  WriteTexts({sections.Label(finding), finding.metric, figures.baseline, figures.current,
              figures.change, finding.limit, finding.rule},
             json);
  json.Number(baseline);
  json.Number(value);
  json.Number(finding.unit == kPercent ? value - baseline : finding.change_percent.value_or(NAN));
  const std::vector<Detail> details = sections.DetailsOf(entry);
  if (finding.status != Status::kInfo || !details.empty() || finding.unit == kPercent ||
      !finding.path.empty() || !finding.samples.empty() || !finding.history.empty()) {
    json.Object([&] { WriteEvidence(finding, details, json); });
  }
}

// Every finding has a row. One that a violation's entry already mentions is marked as folded.
void WriteRows(const Report& report, JsonWriter& json) {
  const Sections causes(report, Sections::kCauses);
  const Sections everything(report, Sections::kEveryFinding);
  const auto index_of = [&](const Finding* finding) { return finding - report.findings.data(); };
  std::vector<const Entry*> entries(report.findings.size());
  std::vector<bool> folded(report.findings.size(), true);
  for (const Section section : kSections) {
    for (const Entry& entry : causes[section]) {
      entries[index_of(entry.finding)] = &entry;
      folded[index_of(entry.finding)] = false;
      for (const Finding* other : entry.also) folded[index_of(other)] = HoldsViolations(section);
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
  FieldWriter{json}("policy_changes", Loosenings(report, /*all=*/false));
  json.Key("rules").List(report.rules, [&](const RuleSummary& rule) {
    json.Array([&] {
      WriteTexts({rule.id, OnTestbed(rule.source, rule.testbed), rule.limit,
                  WithThousands(rule.checked), OutcomeText(rule, report.verdict)},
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

void WriteSeries(const SeriesHistory& series, JsonWriter& json) {
  const FieldWriter field(json);
  field("label", LabelOf(series));
  field("source", series.source);
  field("metric", series.metric);
  field("unit", series.unit);
  field("points", series.points);
  json.Key("steps").List(series.steps, [&](const SeriesHistory::Step& step) {
    const Figures figures = FiguresOf(step.before, step.after, series.unit);
    json.Object([&] {
      field("point", step.point);
      field("change", ChangeOf(series, step));
      field("text", Cat(figures.change, " at ", CommitOf(series, step), ": ", figures.baseline,
                        " → ", figures.current));
    });
  });
}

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
    WriteContext(report, json);
    json.Key("profiles").Array([&] { WriteProfiles(report, json); });
    json.Key("rows").Array([&] { WriteRows(report, json); });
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
    json.Key("series").List(history.series, [&](const SeriesHistory& series) {
      json.Object([&] { WriteSeries(series, json); });
    });
  });
}

std::string PageFilesEndingIn(std::string_view ending) {
  std::string text;
  for (const EmbeddedFile& file : EmbeddedPage()) {
    if (file.name.ends_with(ending)) text += file.text;
  }
  return text;
}

// The modules become one, so their imports go and their top-level names must be distinct.
std::string PageScript() {
  const std::string modules = PageFilesEndingIn(".js");
  std::string script;
  for (const std::string_view line : Split(modules, '\n')) {
    if (!line.starts_with("import ")) script += Cat(line, "\n");
  }
  return script;
}

// Fills the slots of page.html, each written {{name}}.
void WritePage(const auto& subject, std::ostream& out) {
  const std::string page = PageFilesEndingIn(".html");
  std::string_view rest = page;
  for (size_t at = rest.find("{{"); at != std::string_view::npos; at = rest.find("{{")) {
    out << rest.substr(0, at);
    rest.remove_prefix(at);
    if (ConsumePrefix(rest, "{{styles}}")) {
      out << PageFilesEndingIn(".css");
    } else if (ConsumePrefix(rest, "{{script}}")) {
      out << PageScript();
    } else if (ConsumePrefix(rest, "{{data}}")) {
      WritePageData(subject, out);
    } else {
      break;
    }
  }
  out << rest;
}

}  // namespace
}  // namespace html

void WriteHtml(const Report& report, std::ostream& out) { html::WritePage(report, out); }
void WriteHtml(const HistoryReport& history, std::ostream& out) { html::WritePage(history, out); }

}  // namespace noworse
