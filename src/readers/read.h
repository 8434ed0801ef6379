#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/progress.h"
#include "readers/reader.h"

// Recognises an input's format, and reads it into a run.
namespace noworse {

// Every format, in the order in which they are tried.
std::vector<std::string_view> FormatNames();

// Reads the input with the reader that its content, or `options.format`, calls for. A run that is
// returned has at least one row, unless it is a linter's.
absl::StatusOr<Run> ReadRun(Input& input, const ReadOptions& options);

// "-" is standard input. Only this takes the format `file-size`.
absl::StatusOr<Run> ReadRunFile(const std::string& path, const ReadOptions& options,
                                Progress* progress = nullptr);

}  // namespace noworse
