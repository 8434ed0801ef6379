// `noworse show`: prints what noworse reads in some files.

#include "commands/commands.h"
#include "commands/flags.h"
#include "sources/folder_of_runs.h"

namespace noworse {
namespace {

struct ShowOptions {
  std::vector<std::string> paths;
  InputOptions input;
  OutputOptions output;
};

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
  const Listing listing = ListingOf(options, console);
  RETURN_IF_ERROR(publisher.PublishResult(listing));
  publisher.EchoErrors(listing.errors);
  return listing.errors.empty() ? 0 : 2;
}

}  // namespace

CommandSpec ShowCommand() {
  const auto options = std::make_shared<ShowOptions>();
  return {
      .name = "show",
      .operands = {"PATH...", 1, SIZE_MAX, &options->paths},
      .summary = "Print what noworse reads in the files",
      .description =
          "Prints the series in each file, or in each file of a folder, and lists what "
          "could not be read. Formats are told by content; - is standard input.",
      .flags = AllOf({OutputFlags(options->output), InputFlags(options->input)}),
      .examples = {{"noworse show build/bench.json",
                    "See the names and metrics to write rules for"},
                   {"perf script | noworse show - --format json", "Every symbol's share, as JSON"}},
      .run = Bind(options, Show)};
}

}  // namespace noworse
