#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "base/status.h"
#include "commands/console.h"
#include "io/files.h"
#include "judge/explain/explain.h"
#include "render/render.h"

// Writes a verb's result in every format that was asked for.
namespace noworse {

struct OutputOptions {
  std::string format = "text";
  std::vector<std::string> reports;  // FORMAT=FILE
  bool all = false;
  bool tree = false;
  bool strict = false;
};

class Publisher {
 public:
  // Refuses an unknown format, before any work is done.
  static absl::StatusOr<Publisher> Make(const OutputOptions& options, const Console& console);

  // A spreadsheet gets every series.
  bool wants_all() const { return options_.all || writes(Format::kCsv); }
  // What the outputs can show.
  ExplainOptions explain_options() const;

  // Writes every output, even if one of them fails, and returns the exit status. An error becomes a
  // report too, since reports are written whatever the status.
  int Publish(absl::StatusOr<Report> outcome) const;

  // For a listing, a history or a backtest. If there is an error in its place, each file gets a
  // report of that error, so that nobody takes an earlier result for this one.
  template <typename Result>
  absl::Status PublishResult(const absl::StatusOr<Result>& result) const {
    if (result.ok()) return WriteResult(*result);
    WriteErrorToFiles(result.status());
    return result.status();
  }

  // Repeats errors on standard error, unless that would show them twice in one place.
  void EchoErrors(const std::vector<std::string>& errors) const;

 private:
  struct Output {
    Format format = Format::kText;
    std::string path;  // Empty for standard output.
  };

  Publisher(const OutputOptions& options, const Console& console)
      : options_(options), console_(console) {}
  bool writes(Format format) const;
  RenderOptions OptionsFor(const Output& output) const;
  absl::Status Write(const Report& report, const Output& output) const;
  void WriteErrorToFiles(const absl::Status& error) const;

  template <typename Result>
  absl::Status WriteResult(const Result& result) const {
    for (const Output& output : outputs_) {
      std::ostringstream text;
      RETURN_IF_ERROR(Render(result, output.format, OptionsFor(output),
                             output.path.empty() ? console_.out : text));
      if (!output.path.empty()) RETURN_IF_ERROR(WriteFileAtomically(output.path, text.view()));
    }
    return absl::OkStatus();
  }

  const OutputOptions& options_;
  const Console& console_;
  std::vector<Output> outputs_;  // Those of --report, then that of --format.
};

}  // namespace noworse
