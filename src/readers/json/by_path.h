#pragma once

#include "io/json.h"
#include "readers/benchmarks/results.h"
#include "readers/reader.h"

// Reads the rows and numbers of any JSON, from where a layout says that they are.
namespace noworse {

// By `options.json`. The file is one document, or one after another. Rows of one name are samples.
ReadFunction ReadJsonByPath;

// Adds one document of a tool, in which rows of one name are different things.
absl::Status ReadToolsJson(const JsonLayout& layout, Json root, Results& results);

}  // namespace noworse
