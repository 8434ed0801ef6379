// Runs trials through the command line, and reports those that break a law.

#include "laws/trial.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace noworse::laws {
namespace {

double FromEnvironment(const char* name, double otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stod(text) : otherwise;
}

std::string Figure(const std::optional<double>& value) {
  return value ? absl::StrFormat("%.6g", *value) : "-";
}

}  // namespace

void Trial::Write(std::string_view path, std::string_view text) {
  const std::filesystem::path full = project_.Path(path);
  std::filesystem::create_directories(full.parent_path());
  std::ofstream(full) << text;
  script_ += Cat("cat > ", path, " <<'END'\n", text, "END\n");
}

void Trial::WriteRuns(std::string_view folder, const Data& data, std::span<const Sheet> runs) {
  const std::string place = Cat(folder, "/", data.name);
  std::filesystem::remove_all(project_.Path(place));
  script_ += Cat("rm -rf ", place, "; mkdir -p ", place, "\n");
  for (size_t i = 0; i < runs.size(); ++i)
    Write(absl::StrFormat("%s/%02d.txt", place, i), data.Text(runs[i]));
}

void Trial::Store(const Data& data, bool accept_newest) {
  for (const Sheet& run : data.past) {
    WriteRuns("new", data, {&run, 1});
    const bool accept = accept_newest && &run == &data.past.back();
    Run(Cat(accept ? "accept --force" : "record", " --source ", data.name));
  }
  WriteCurrent(data);
}

void Trial::StageRecords(const Scenario& scenario) {
  WriteRules(scenario);
  for (const Data& data : scenario.sources) Store(data, false);
}

void Trial::Stage(const Scenario& scenario) {
  WriteRules(scenario);
  if (scenario.sources.size() > 1 || dice.OneIn(4)) {
    for (const Data& data : scenario.sources) Store(data, dice.OneIn(3));
    return;
  }
  WriteRuns("old", scenario.sources[0], scenario.sources[0].past);
  WriteCurrent(scenario.sources[0]);
  verb_ = "diff old/s0 new/s0 --rules noworse.yaml";
}

Report Trial::Gate(std::string_view line) {
  script_ += Cat("noworse ", line, "\n");
  return project_.Gate(line);
}

testing::CliResult Trial::Run(std::string_view line) {
  script_ += Cat("noworse ", line, "\n");
  return project_.Run(line);
}

void Trial::Shell(const std::string& line) {
  script_ += Cat(line, "\n");
  project_.Shell(line);
}

void Trial::Require(bool holds, std::string_view what) {
  counts_ = true;
  if (!holds && broken_.empty()) broken_ = what;
}

void Trial::RequireSame(std::string_view a, std::string_view b, std::string_view what) {
  const auto lines_only_in = [](std::string_view one, std::string_view other,
                                std::string_view mark) {
    const std::vector<std::string_view> others = Split(other, '\n');
    std::string lines;
    for (const std::string_view line : Split(one, '\n')) {
      if (std::ranges::count(others, line) == 0) lines += Cat("\n", mark, line);
    }
    return lines;
  };
  Require(a == b, a == b ? "" : Cat(what, lines_only_in(a, b, "- "), lines_only_in(b, a, "+ ")));
}

void ForSeeds(int count, const std::function<void(Trial&)>& property) {
  constexpr int kMostReported = 10;
  const int only = static_cast<int>(FromEnvironment("NOWORSE_LAWS_SEED", 0));
  const int last =
      only > 0 ? only : static_cast<int>(count * FromEnvironment("NOWORSE_LAWS_SCALE", 1));
  int counted = 0;
  int reported = 0;
  for (int seed = std::max(only, 1); seed <= last && reported < kMostReported; ++seed) {
    SCOPED_TRACE(absl::StrFormat("NOWORSE_LAWS_SEED=%d", seed));
    Trial trial(seed);
    property(trial);
    counted += trial.counts_ ? 1 : 0;
    if (trial.broken_.empty()) continue;
    ADD_FAILURE() << trial.broken_
                  << (reported++ == 0 ? Cat("\n# To repeat it:\n", trial.script_, "# End.") : "");
  }
  ::testing::Test::RecordProperty("counted", counted);
  if (only == 0 && reported == 0 && last >= count) {
    EXPECT_GE(8 * counted, last) << "too few trials put the property to the test";
  }
}

std::string KeyOf(const Finding& finding) {
  return Cat(finding.rule, " ", finding.metric, " of ", finding.name, " in ", finding.source);
}

std::string Objections(const Report& report, const std::function<bool(const Finding&)>& keep) {
  std::vector<std::string> lines;
  for (const Finding& finding : report.findings) {
    if (!IsViolation(finding) || (keep && !keep(finding))) continue;
    lines.push_back(Cat(KeyOf(finding), ": ", NameOf(finding.status), ", ",
                        Figure(finding.baseline), " to ", Figure(finding.current), ", limit ",
                        finding.limit, ", sure from ",
                        Figure(finding.noise ? finding.noise->detectable : std::nullopt)));
  }
  std::ranges::sort(lines);
  return Join(lines, "\n");
}

Status StatusOf(const Finding& finding, const Report& report) {
  const auto cause = std::ranges::find_if(report.findings, [&](const Finding& each) {
    return each.name == finding.caused_by && each.rule == finding.rule &&
           each.metric == finding.metric && each.source == finding.source;
  });
  return cause != report.findings.end() ? cause->status : finding.status;
}

}  // namespace noworse::laws
