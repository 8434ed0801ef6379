#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "config/json_layout.h"
#include "io/input.h"
#include "io/numbers.h"
#include "io/parts.h"
#include "model/run.h"

// The interface of an input format.
namespace noworse {

// What the user says where content does not tell. Each has a flag and a key of a source.
struct ReadOptions {
  std::string format;                       // --input-format, format
  std::vector<std::string> columns;         // --columns, columns; the first is the name
  std::string name_column;                  // --name-column, name_column
  std::string group_column;                 // --group-column, group_column
  std::string event;                        // --event, event
  std::optional<DecimalMark> decimal_mark;  // --decimal-mark, decimal_mark: point or comma
  JsonLayout json;                          // --json, json
  std::string folder;                       // From which `file-size` names its files.
  bool with_iterations = false;  // Adds the metric kIterations, where a benchmark's tool tells it.
  int jobs = 1;
  CutChooser choose_cut;  // Where to share a large file among threads. May be null.
};

// Where a format's files come from.
enum class Medium : uint8_t {
  kFile,     // Structured text, such as JSON, XML or CSV, which is read as it stands.
  kConsole,  // What a tool prints, which may come with the timestamps of a CI log.
  kBinary,   // `recognizes` is given Input::first_bytes(), and is asked before any reader of text.
};

enum class Family : uint8_t {
  kBenchmarks,  // Its reader takes other tools' output for a log.
  kLinters,     // Its tool may write nothing when it finds nothing.
  kOther,
};

// Judges by the start of the text, which may end inside a line and may be mostly a build's log.
using Sniffer = bool(std::string_view head);
using ReadFunction = absl::StatusOr<Run>(Input& input, const ReadOptions& options);

// One input format. Once it claims a file, its errors are final.
struct Reader {
  std::string_view name;  // As given to --input-format.
  std::function<Sniffer> recognizes;
  std::function<ReadFunction> read;
  Medium medium = Medium::kFile;
  Family family = Family::kOther;
};

}  // namespace noworse
