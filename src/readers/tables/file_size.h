#pragma once

#include <string>
#include <string_view>

#include "io/bytes.h"
#include "model/run.h"

// The format in which a file is not read but weighed.
namespace noworse::tables {

inline constexpr std::string_view kFileSize = "file-size";

// One row, named by the path as seen from `folder`, with `size` and `gzip`.
absl::StatusOr<Run> ReadFileSize(const std::string& path, const std::string& folder,
                                 ByteSource& bytes);

}  // namespace noworse::tables
