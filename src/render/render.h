#pragma once

#include <cstdint>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "model/report.h"
#include "model/run.h"

// Writes reports in every output format. Other stages include only this header.
namespace noworse {

enum class Format : uint8_t {
  kText,
  kJson,
  kMarkdown,
  kHtml,
  kGithub,
  kSarif,
  kJunit,
  kGitlabQuality,
  kGitlabMetrics,
  kCsv
};

std::span<const std::string_view> OutputFormatNames();
std::optional<Format> ParseOutputFormat(std::string_view name);

struct RenderOptions {
  bool colour = false;
  size_t width = 0;   // Of the terminal; 0 when there is none.
  bool all = false;   // Every row.
  bool tree = false;  // Text: print the differential call trees.
  // Markdown: the address of the repository's files, to which a commit and a path are added. It
  // comes from the job and never from a report, which may be a stranger's. Empty for no links.
  std::string files_address;
};

// `github` gives what goes to the log: the text report, then annotations.
void Render(const Report& report, Format format, const RenderOptions& options, std::ostream& out);

// What `--format github` appends to the files that $GITHUB_STEP_SUMMARY and $GITHUB_OUTPUT name.
std::string GithubSummary(const Report& report, const RenderOptions& options = {});
std::string GithubOutputs(const Report& report);

// Reads back what Render() wrote as JSON. The text is untrusted; `path` names it in errors.
absl::StatusOr<Report> ParseJsonReport(std::string_view path, std::string text);

// What `show` found.
struct Listing {
  std::vector<RunPtr> runs;  // One a file.
  std::vector<std::string> errors;
  // By run: the rows that were asked for, in order. Empty for all of them.
  std::vector<std::vector<RowId>> chosen;

  // The rows of a run to list.
  std::vector<RowId> RowsOf(size_t run) const;
};

// Each gives an error, and writes nothing, for a format that it does not have.
absl::Status Render(const Listing& listing, Format format, const RenderOptions& options,
                    std::ostream& out);
absl::Status Render(const HistoryReport& history, Format format, const RenderOptions& options,
                    std::ostream& out);
absl::Status Render(const BacktestReport& backtest, Format format, const RenderOptions& options,
                    std::ostream& out);

// Text of one or more lines that is inert in a terminal and in a CI log, for standard error.
std::string SafeForLog(std::string_view text);

}  // namespace noworse
