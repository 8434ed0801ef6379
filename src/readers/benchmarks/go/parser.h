#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/status.h"
#include "model/run.h"

// Reads what `go test -bench` prints, as text or in the events of -json, with the program's own
// output among it.
namespace noworse::go {

// Whether the line is a whole result, as "BenchmarkX-8 100 12.5 ns/op".
bool IsResultLine(std::string_view line);

struct ResultLine {
  std::string_view package;
  std::string text;
  size_t number = 0;  // The line of the file that messages name.
};
absl::StatusOr<Run> ReadResultLines(std::string_view path, std::span<const ResultLine> lines);

}  // namespace noworse::go
