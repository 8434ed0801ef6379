#pragma once

#include <cstdint>

#include "io/bytes.h"

// Measures how well bytes compress.
namespace noworse {

struct FileSizes {
  uint64_t plain = 0;
  uint64_t gzip = 0;  // At level 9, with a header that has no name.
};

// The error has a cause but no path.
absl::StatusOr<FileSizes> MeasureSizes(ByteSource& source);

}  // namespace noworse
