// The Code Quality and metrics reports of a GitLab merge request.

#include <array>
#include <map>

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "model/rows.h"
#include "model/units.h"
#include "render/ci/results.h"
#include "render/formats.h"
#include "render/json/writer.h"

namespace noworse {
namespace {

// GitLab splits a line as a shell would, and takes "#" for a comment even between quotes.
std::string MetricLabel(std::string_view key, std::string_view value) {
  std::string label = Cat(key, "=\"");
  for (const char c : value) {
    const bool is_plain = c > ' ' && c < '\x7f' && !Contains("\"'\\#%$`", {&c, 1});
    label +=
        is_plain ? std::string(1, c) : absl::StrFormat("%%%02X", static_cast<unsigned char>(c));
  }
  return Cat(label, "\"");
}

std::string MetricName(const Measurement& measurement) {
  std::string name = Cat("noworse_", measurement.metric, measurement.unit.empty() ? "" : "_",
                         measurement.unit == kPercent ? "percent" : measurement.unit);
  name = ReplaceAll(name, "/", "_per_");
  for (char& c : name) c = IsLetter(c) || IsDigit(c) ? c : '_';
  return name;
}

}  // namespace

void WriteCodeQuality(const Report& report, std::ostream& out) {
  static constexpr std::array kSeverities = {"major", "minor", "info"};
  JsonWriter json(out);
  json.List(TrackedResultsOf(report), [&](const TrackedResult& result) {
    json.Object([&] {
      json.Key("description")
          .String(ReplaceAll(ReplaceAll(result.message, ".\n", ". "), "\n", "; "));
      json.Key("check_name").String(result.rule);
      json.Key("fingerprint").String(result.fingerprint);
      json.Key("severity").String(kSeverities[static_cast<size_t>(result.level)]);
      json.Key("location").Object([&] {
        json.Key("path").String(result.anchor.file);
        json.Key("lines").Object([&] { json.Key("begin").Number(result.anchor.line); });
      });
    });
  });
}

// A saved report has no measurements, so its findings stand in for them.
void WriteOpenMetrics(const Report& report, std::ostream& out) {
  std::map<std::string, double> samples;
  const auto add = [&](const Measurement& each) {
    samples.emplace(Cat(MetricName(each), "{", MetricLabel("source", each.source), ",",
                        each.testbed.empty() ? "" : Cat(MetricLabel("testbed", each.testbed), ","),
                        MetricLabel("name", each.name), "}"),
                    each.value);
  };
  for (const Measurement& measurement : report.measurements) add(measurement);
  for (const Finding& f : report.findings) {
    if (report.measurements.empty() && f.current)
      add({f.source, f.testbed, Describe({f.name, f.group, f.variant}), f.metric, f.unit,
           *f.current});
  }
  for (const auto& [series, value] : samples) out << series << ' ' << FormatExact(value) << '\n';
  out << "# EOF\n";
}

}  // namespace noworse
