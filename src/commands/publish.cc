#include "commands/publish.h"

#include <algorithm>
#include <fstream>

#include "base/text.h"
#include "io/shell.h"

namespace noworse {
namespace {

absl::StatusOr<Format> FormatNamed(std::string_view flag, std::string_view name) {
  if (const std::optional<Format> format = ParseOutputFormat(name)) return *format;
  return Error("%s: unknown format %s%s (the formats are %s)", flag, Quoted(name),
               DidYouMean(name, OutputFormatNames()), Join(OutputFormatNames(), ", "));
}

void AppendToGithubFile(const char* variable, const std::string& text, const Console& console) {
  const std::string path = GetEnvironment(variable);
  if (path.empty()) return;
  std::ofstream file(path, std::ios::app | std::ios::binary);
  if (!(file << text << std::flush)) console.Warn(Cat("cannot append to $", variable, ", ", path));
}

std::string FilesAddress() {
  const std::string server = GetEnvironment("GITHUB_SERVER_URL");
  const std::string repository = GetEnvironment("GITHUB_REPOSITORY");
  if (!server.empty() && !repository.empty()) return Cat(server, "/", repository, "/blob/");
  const std::string project = GetEnvironment("CI_PROJECT_URL");
  return project.empty() ? "" : Cat(project, "/-/blob/");
}

}  // namespace

absl::StatusOr<Publisher> Publisher::Make(const OutputOptions& options, const Console& console) {
  Publisher publisher(options, console);
  for (std::string_view path : options.reports) {
    const std::string_view name = ConsumeUntil(path, '=');
    if (path.empty())
      return Error("--report takes FORMAT=FILE, such as json=result.json, not %s", Quoted(name));
    ASSIGN_OR_RETURN(const Format format, FormatNamed("--report", name));
    publisher.outputs_.push_back({format, path == "-" ? "" : std::string(path)});
  }
  ASSIGN_OR_RETURN(const Format format, FormatNamed("--format", options.format));
  publisher.outputs_.push_back({format});
  return publisher;
}

bool Publisher::writes(Format format) const {
  return std::ranges::count(outputs_, format, &Output::format) > 0;
}

ExplainOptions Publisher::explain_options() const {
  const auto is_text = [](const Output& each) { return each.format == Format::kText; };
  return {.all = wants_all(),
          .only_worst = !wants_all() && std::ranges::all_of(outputs_, is_text),
          .pictures = writes(Format::kJson) || writes(Format::kHtml) || options_.tree,
          .measurements = writes(Format::kGitlabMetrics)};
}

RenderOptions Publisher::OptionsFor(const Output& output) const {
  const bool on_screen = output.path.empty();
  return {.colour = on_screen && console_.colour,
          .width = on_screen ? console_.width : 0,
          .all = options_.all,
          .tree = options_.tree,
          .files_address = FilesAddress()};
}

absl::Status Publisher::Write(const Report& report, const Output& output) const {
  const auto render = [&](std::ostream& out) {
    Render(report, output.format, OptionsFor(output), out);
  };
  if (!output.path.empty()) return WriteFileAtomically(output.path, render);
  render(console_.out);
  return absl::OkStatus();
}

void Publisher::EchoErrors(const std::vector<std::string>& errors) const {
  if (console_.shared_destination && outputs_.back().format != Format::kCsv) return;
  for (const std::string& error : errors) console_.Warn(error);
}

void Publisher::WriteErrorToFiles(const absl::Status& error) const {
  Report report = {.errors = {Message(error)}};
  Conclude(report);
  for (const Output& output : outputs_) {
    if (output.path.empty()) continue;
    const absl::Status written = Write(report, output);
    if (!written.ok()) console_.Warn(Message(written));
  }
}

int Publisher::Publish(absl::StatusOr<Report> outcome) const {
  Report report =
      outcome.ok() ? *std::move(outcome) : Report{.errors = {Message(outcome.status())}};
  report.strict = report.strict || options_.strict;
  Conclude(report);
  for (const Output& output : outputs_) {
    const absl::Status written = Write(report, output);
    if (written.ok()) continue;
    report.errors.push_back(Message(written));
    Conclude(report);
  }
  if (outputs_.back().format == Format::kGithub) {
    AppendToGithubFile("GITHUB_STEP_SUMMARY", GithubSummary(report, OptionsFor(outputs_.back())),
                       console_);
    AppendToGithubFile("GITHUB_OUTPUT", GithubOutputs(report), console_);
  } else {
    EchoErrors(report.errors);
  }
  return ExitStatus(report);
}

}  // namespace noworse
