// `noworse show`: prints what noworse reads in some files.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "commands/commands.h"
#include "commands/flags.h"
#include "sources/folder_of_runs.h"

namespace noworse {
namespace {

struct ShowOptions {
  std::vector<std::string> paths;
  std::string sort;
  int top = 0;
  InputOptions input;
  OutputOptions output;
};

// The worst rows by the metric, or the first rows if there is none. A `top` of 0 takes all.
absl::StatusOr<std::vector<RowId>> ChooseRows(const Run& run, const std::string& metric,
                                              size_t top) {
  std::vector<RowId> rows(run.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (!metric.empty()) {
    std::erase_if(rows, [&](RowId row) { return run.FindColumn(metric, row) == nullptr; });
    std::vector<std::string_view> metrics;
    metrics.reserve(run.columns.size());
    for (const Column& column : run.columns) metrics.push_back(column.metric.name);
    if (std::ranges::count(metrics, metric) == 0)
      return Error("--sort: %s has no metric %s (it has %s)", run.path, Quoted(metric),
                   Join(metrics, ", "));
    std::vector<double> badness(run.rows.size());
    for (const RowId row : rows) {
      const Column& column = *run.FindColumn(metric, row);
      const double value =
          column.metric.better == Better::kHigher ? -column.At(row) : column.At(row);
      badness[row] = std::isnan(value) ? -HUGE_VAL : value;
    }
    std::ranges::stable_sort(rows, std::greater(), [&](RowId row) { return badness[row]; });
  }
  if (top > 0 && rows.size() > top) rows.resize(top);
  return rows;
}

Listing ListingOf(const ShowOptions& options, const Console& console) {
  Listing listing;
  std::vector<std::string> paths;
  for (const std::string& path : options.paths) {
    const absl::StatusOr<std::vector<std::string>> files = FilesAt(path);
    if (files.ok()) {
      paths.insert(paths.end(), files->begin(), files->end());
    } else {
      listing.errors.push_back(Message(files.status()));
    }
  }
  Progress progress = console.ShowProgress("reading");
  for (absl::StatusOr<Run>& run : ReadEach(paths, {}, "", options.input, &progress)) {
    if (run.ok() && (!options.sort.empty() || options.top > 0)) {
      const std::string_view usual = run->profiles.empty() ? "" : kSelf;
      absl::StatusOr<std::vector<RowId>> rows =
          ChooseRows(*run, options.sort.empty() ? std::string(usual) : options.sort, options.top);
      if (rows.ok())
        listing.chosen.push_back(*std::move(rows));
      else
        run = rows.status();
    }
    if (run.ok()) {
      listing.runs.push_back(std::make_shared<const Run>(*std::move(run)));
    } else {
      listing.errors.push_back(Message(run.status()));
    }
  }
  return listing;
}

absl::StatusOr<int> Show(const ShowOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(options.output, console));
  const absl::StatusOr<Listing> listing = ListingOf(options, console);
  RETURN_IF_ERROR(publisher.PublishResult(listing));
  publisher.EchoErrors(listing->errors);
  return listing->errors.empty() ? 0 : 2;
}

}  // namespace

CommandSpec ShowCommand() {
  const auto options = std::make_shared<ShowOptions>();
  const Flags own = {
      {"--sort", "METRIC", "List the worst rows by this metric first", &options->sort},
      {"--top", "N", "List only this many rows of each file", &options->top}};
  return {
      .name = "show",
      .operands = {"PATH...", 1, SIZE_MAX, &options->paths},
      .summary = "Print what noworse reads in the files",
      .description =
          "Prints the series in each file, or in each file of a folder, and lists what "
          "could not be read. Formats are told by content; - is standard input.",
      .flags = AllOf({own, OutputFlags(options->output), InputFlags(options->input)}),
      .examples = {{"noworse show build/bench.json",
                    "See the names and metrics to write rules for"},
                   {"noworse show build/complexity.txt --sort complexity --top 10",
                    "The ten most complex functions"},
                   {"perf script | noworse show - --format json", "Every symbol's share, as JSON"}},
      .run = Bind(options, Show)};
}

}  // namespace noworse
