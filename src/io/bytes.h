#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"

// Streams of bytes, from files, standard input or memory.
namespace noworse {

// A stream of bytes. Its errors give a cause but no path: Input adds that.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  // Fills some of non-empty `into`, and returns how much: 0 only at the end.
  virtual absl::StatusOr<size_t> Read(std::span<char> into) = 0;
  // The likely length of the whole stream, or 0.
  virtual uint64_t size_hint() const { return 0; }

  // Whether ReadAt() works, as it does for a regular file and for memory.
  virtual bool is_seekable() const { return false; }
  // As Read(), but from `offset` bytes after the stream's start. It leaves the place of Read() as
  // it is, and several threads may call it at once.
  virtual absl::StatusOr<size_t> ReadAt(uint64_t /*offset*/, std::span<char> /*into*/) const {
    return Error("cannot seek");
  }
};

using ByteSourcePtr = std::unique_ptr<ByteSource>;

// "-" is standard input.
absl::StatusOr<ByteSourcePtr> OpenBytes(const std::string& path);

// `first`, followed by `rest` if there is one. If `rest` is seekable, `first` was read from it.
ByteSourcePtr BytesFrom(std::string first, ByteSourcePtr rest = nullptr);

// Returns up to `count` bytes from the front of `source`, which will still yield them.
absl::StatusOr<std::string> Peek(ByteSourcePtr& source, size_t count);

// The rest of the stream; an error if that is over `limit` bytes.
absl::StatusOr<std::string> ReadToEnd(ByteSource& source, size_t limit);

}  // namespace noworse
