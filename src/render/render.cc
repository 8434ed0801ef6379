#include "render/render.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "render/formats.h"

namespace noworse {
namespace {

// In the order of Format.
constexpr std::array<std::string_view, 10> kOutputFormatNames = {
    "text",  "json",  "markdown",       "html",           "github",
    "sarif", "junit", "gitlab-quality", "gitlab-metrics", "csv"};

absl::Status NoSuchOutput(std::string_view verb, Format format, std::string_view choices) {
  return Error("`%s` has no %s output; use %s", verb,
               kOutputFormatNames[static_cast<size_t>(format)], choices);
}

}  // namespace

std::vector<RowId> Listing::RowsOf(size_t run) const {
  if (!chosen.empty()) return chosen[run];
  std::vector<RowId> rows(runs[run]->rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::span<const std::string_view> OutputFormatNames() { return kOutputFormatNames; }

std::optional<Format> ParseOutputFormat(std::string_view name) {
  const auto* const found = std::ranges::find(kOutputFormatNames, name);
  if (found == kOutputFormatNames.end()) return std::nullopt;
  return static_cast<Format>(found - kOutputFormatNames.begin());
}

void Render(const Report& report, Format format, const RenderOptions& options, std::ostream& out) {
  switch (format) {
    case Format::kText:
      return WriteText(report, options, out);
    case Format::kJson:
      return WriteJson(report, out);
    case Format::kMarkdown:
      return WriteMarkdown(report, options, out);
    case Format::kHtml:
      return WriteHtml(report, out);
    case Format::kGithub:
      WriteText(report, options, out);
      return WriteAnnotations(report, out);
    case Format::kSarif:
      return WriteSarif(report, out);
    case Format::kJunit:
      return WriteJunit(report, out);
    case Format::kGitlabQuality:
      return WriteCodeQuality(report, out);
    case Format::kGitlabMetrics:
      return WriteOpenMetrics(report, out);
    case Format::kCsv:
      return WriteCsv(report, out);
  }
}

absl::Status Render(const Listing& listing, Format format, const RenderOptions& options,
                    std::ostream& out) {
  if (format == Format::kText) {
    WriteText(listing, options, out);
  } else if (format == Format::kJson) {
    WriteJson(listing, out);
  } else if (format == Format::kCsv) {
    WriteCsv(listing, out);
  } else {
    return NoSuchOutput("show", format, "text, json or csv");
  }
  return absl::OkStatus();
}

absl::Status Render(const HistoryReport& history, Format format, const RenderOptions& options,
                    std::ostream& out) {
  if (format == Format::kText) {
    WriteText(history, options, out);
  } else if (format == Format::kJson) {
    WriteJson(history, out);
  } else if (format == Format::kMarkdown) {
    WriteMarkdown(history, options, out);
  } else if (format == Format::kHtml) {
    WriteHtml(history, out);
  } else if (format == Format::kCsv) {
    WriteCsv(history, out);
  } else {
    return NoSuchOutput("history", format, "text, json, csv, markdown or html");
  }
  return absl::OkStatus();
}

absl::Status Render(const BacktestReport& backtest, Format format, const RenderOptions& options,
                    std::ostream& out) {
  if (format == Format::kText) {
    WriteText(backtest, options, out);
  } else if (format == Format::kJson) {
    WriteJson(backtest, out);
  } else if (format == Format::kMarkdown) {
    WriteMarkdown(backtest, out);
  } else {
    return NoSuchOutput("backtest", format, "text, json or markdown");
  }
  return absl::OkStatus();
}

}  // namespace noworse
