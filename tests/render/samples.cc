#include "render/samples.h"

#include <utility>

namespace noworse::testing {
namespace {

Finding Moved(Status status, std::string name, std::string metric, std::string unit,
              double baseline, double value) {
  return {.status = status,
          .change = value > baseline ? Change::kRegressed : Change::kImproved,
          .name = std::move(name),
          .metric = std::move(metric),
          .unit = std::move(unit),
          .baseline = baseline,
          .current = value,
          .change_percent = 100 * (value - baseline) / baseline};
}

Finding Timing(Status status, std::string name, std::string metric, double baseline, double value) {
  Finding finding = Moved(status, std::move(name), std::move(metric), "ns", baseline, value);
  finding.source = "bench";
  finding.rule = "speed";
  finding.limit = "5%";
  finding.threshold = baseline * 1.05;
  finding.rank = *finding.change_percent / 5;
  return finding;
}

Finding Share(Status status, std::string name, double baseline, double value) {
  Finding finding = Moved(status, std::move(name), "total", "%", baseline, value);
  finding.source = "cpu";
  finding.rule = "hot-path";
  finding.limit = "2pt";
  finding.threshold = baseline + 2;
  finding.rank = (value - baseline) / 2;
  return finding;
}

std::vector<Finding> SampleTimings() {
  Finding slow = Timing(Status::kFail, "BM_Parse/4096", "time", 3.81e6, 4.82e6);
  slow.message = "BM_Parse/4096 takes 26.5% longer, and the limit is 5%.";
  slow.noise = Noise{.baseline_runs = 20, .current_runs = 3, .spread = 1.24, .detectable = 4.1};
  slow.baseline_samples = {3.78e6, 3.81e6, 3.85e6};
  slow.samples = {4.79e6, 4.82e6, 4.9e6};
  slow.history = {{"a1", 3.1e6}, {"b2", 3.8e6, true}, {"c3", 3.81e6}};
  slow.remedy = "if it is intended, run `noworse accept --match 'BM_Parse/4096'`";
  Finding unsure = Timing(Status::kInconclusive, "BM_Hash", "time", 212, 229);
  unsure.noise = Noise{.baseline_runs = 1, .current_runs = 1, .spread = 6, .detectable = 18};
  unsure.note = "the change is within the noise; more runs would settle it";
  Finding waived = Timing(Status::kWaived, "BM_Decode", "time", 1500, 1800);
  waived.note = "validates UTF-8 now";
  return {slow, Timing(Status::kFail, "BM_Parse/4096", "cpu_time", 3.8e6, 4.75e6), unsure, waived,
          Timing(Status::kInfo, "BM_Sort", "time", 9.1e3, 7.4e3)};
}

std::vector<Finding> SampleShares() {
  Finding callee = Share(Status::kFail, "copy_bytes", 20, 24.27);
  callee.path = {"main", "serve", "read_request", "copy_bytes"};
  std::vector<Finding> findings = {callee, Share(Status::kInfo, "read_request", 42.5, 46.6),
                                   Share(Status::kInfo, "serve", 90, 93.9)};
  findings[1].caused_by = findings[2].caused_by = "copy_bytes";
  return findings;
}

std::vector<SourceSummary> SampleSources() {
  const ProfileSummary profile{.event = "cycles",
                               .baseline_samples = 12000,
                               .samples = 11800,
                               .tree = {{"main", 0, 100, 100},
                                        {"serve", 1, 90, 93.9},
                                        {"read_request", 2, 42.5, 46.6},
                                        {"copy_bytes", 3, 20, 24.27},
                                        {"split_lines", 3, 10, 10},
                                        {"write_reply", 2, 30, 29.1},
                                        {"load_config", 1, 10, 6.1}}};
  return {
      {.name = "bench",
       .format = "gbench-json",
       .series = 40,
       .runs = 3,
       .baseline_runs = 20,
       .baseline_origin = "the newest record before the merge base",
       .baseline_commit = "1a2b3c4d5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d",
       .baseline_distance = 2},
      {.name = "code", .format = "pmccabe", .series = 1200, .baseline_origin = "baselines/code"},
      {.name = "cpu",
       .format = "folded",
       .series = 14,
       .baseline_origin = "baselines/cpu",
       .profiles = {profile}}};
}

}  // namespace

Finding FailureOf(std::string name) {
  Finding finding = Moved(Status::kFail, std::move(name), "complexity", "", 20, 23);
  finding.source = "code";
  finding.rule = "stay-simple";
  finding.limit = "10%";
  finding.threshold = 22;
  finding.rank = 1.5;
  return finding;
}

Report ReportOf(std::vector<Finding> findings) {
  Report report{.findings = std::move(findings)};
  Conclude(report);
  return report;
}

Report FailingReport() {
  Report report = ReportOf(SampleTimings());
  MergeInto(report, ReportOf(SampleShares()));
  Finding tangled = FailureOf("open_session");
  tangled.group = tangled.file = "src/session.c";
  tangled.line = 41;
  tangled.renamed_from = "start_session";
  tangled.advice = "Split the function.";
  Finding same_cause = tangled;
  same_cause.status = Status::kInfo;
  same_cause.metric = "lines";
  report.findings.insert(report.findings.end(), {tangled, same_cause});
  report.findings.push_back({.status = Status::kWarn,
                             .change = Change::kRemoved,
                             .rule = "speed",
                             .source = "bench",
                             .name = "BM_Old",
                             .metric = "time",
                             .unit = "ns",
                             .baseline = 80});
  report.omitted_findings = 7;
  report.alerts = {"the baseline of bench was measured on another CPU model"};
  report.warnings = {"noworse.yaml:31: the waiver for BM_Lex has expired"};
  report.notes = {"3 files of bench are repeated runs"};
  report.next_steps = {"Run `noworse accept` if all of this is intended."};
  report.rules = {{"sizes", "code", "", "max 80", "noworse.yaml", 8, 300},
                  {"speed", "bench", "", "5%", "noworse.yaml", 12, 40, 2, 1, 1, 1},
                  {"hot-path", "cpu", "", "2pt", "noworse.yaml", 17, 7, 1},
                  {"stay-simple", "code", "", "10%", "noworse.yaml", 22, 300, 1}};
  report.sources = SampleSources();
  report.hot_spots = {{"open_session", "code", 23, 20, 1.5, 12}};
  report.policy_changes = {{"rule loosened", "speed", "2%", "5%"}};
  Conclude(report);
  return report;
}

Report PassingReport() {
  return {.rules = {{"stay-simple", "code", "", "10%", "noworse.yaml", 22, 300}},
          .sources = {SampleSources()[1]}};
}

Report UngatedReport() {
  Report report = ReportOf({Moved(Status::kInfo, ".text", "size", "bytes", 1 << 20, 1100000),
                            Moved(Status::kInfo, ".data", "size", "bytes", 4096, 4000)});
  report.findings.push_back({.change = Change::kAdded,
                             .name = ".tbss",
                             .metric = "size",
                             .unit = "bytes",
                             .current = 16});
  report.gated = false;
  report.sources = {{.series = 30, .baseline_origin = "old.txt"}};
  return report;
}

std::vector<std::string> HostileNames() {
  return {"::error::forged",
          " \u00a0\u200b::stop-commands::x",
          "a\n::add-mask::x\r::warning::y",
          "a ##[error]b ###[group]",
          "\x1b[2J\x1b]0;title\x07\u009b31m",
          "a|b \\| `c` ``d",
          "@octocat #12 GH-3 www.example.org https://example.org :tada: $x$",
          "</script><!--<img src=x onerror=alert(1)> ]]> &amp; \"'",
          "[link](x) {0} **bold** __init__ ~5~",
          "\xff\xc3 \u202egnp.exe \uffff",
          std::string("a\0b", 3)};
}

Report ReportFullOf(const std::string& text) {
  Finding finding = FailureOf(text);
  for (std::string* field :
       {&finding.rule, &finding.limit, &finding.source, &finding.testbed, &finding.group,
        &finding.variant, &finding.file, &finding.metric, &finding.unit, &finding.caused_by,
        &finding.renamed_from, &finding.message, &finding.note, &finding.advice, &finding.remedy}) {
    *field = text;
  }
  finding.path = {text, text};
  Report report = ReportOf({finding, finding, finding});
  report.findings[1].status = Status::kWaived;
  report.findings[2].status = Status::kInfo;
  report.findings[2].name += "2";
  report.errors = report.alerts = report.warnings = report.notes = report.next_steps = {text};
  report.rules = {{text, text, text, text, text, 1, 2, 1}};
  report.sources = {{.name = text,
                     .testbed = text,
                     .format = text,
                     .baseline_origin = text,
                     .baseline_commit = text,
                     .profiles = {{text, text, 1, 1, {{text, 0, 10, 20}}}}}};
  report.hot_spots = {{text, text}};
  report.policy_changes = {{text, text, text, text}};
  Conclude(report);
  return report;
}

HistoryReport SampleHistory() {
  SeriesHistory stepped{.source = "bench", .name = "BM_Parse", .metric = "time", .unit = "ns"};
  SeriesHistory flat = stepped;
  flat.name = "BM_Hash";
  for (int i = 0; i < 12; ++i) {
    const std::string commit(40, static_cast<char>('a' + i % 6));
    stepped.points.push_back({commit,
                              (i < 5   ? 1000.0
                               : i < 9 ? 1500
                                       : 1200) +
                                  i % 3,
                              i == 5 || i == 9});
    flat.points.push_back({commit, 200.0 + i % 2});
  }
  stepped.steps = {{5, 1001, 1501}, {9, 1501, 1201}};
  return {.series = {stepped, flat}, .omitted_series = 3, .warnings = {"one record is empty"}};
}

BacktestReport SampleBacktest() {
  return {.rules = {{"speed", "bench", "5%", 99, 3, 2, 7, {std::string(40, 'c'), "run7"}, "9%"},
                    {"stay-simple", "code", "10%", 99}}};
}

std::string Rendered(const Report& report, Format format, const RenderOptions& options) {
  std::ostringstream out;
  Render(report, format, options, out);
  return out.str();
}

}  // namespace noworse::testing
