#pragma once

#include "io/bytes.h"

// Undoes gzip and zstd, told by their magic numbers; anything else is passed through. A stream that
// is cut short, corrupt or past the limits on decompressed size gives an error when it is read.
namespace noworse {

absl::StatusOr<ByteSourcePtr> Decompressed(ByteSourcePtr source);

}  // namespace noworse
