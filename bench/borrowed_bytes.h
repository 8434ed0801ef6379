#pragma once

#include <algorithm>
#include <string_view>

#include "io/bytes.h"

namespace noworse {

// Lends a text as a file, so that no iteration of a benchmark pays for a copy of it.
class BorrowedBytes final : public ByteSource {
 public:
  explicit BorrowedBytes(std::string_view bytes) : bytes_(bytes) {}

  absl::StatusOr<size_t> Read(std::span<char> into) override {
    const size_t count = bytes_.copy(into.data(), into.size(), taken_);
    taken_ += count;
    return count;
  }
  uint64_t size_hint() const override { return bytes_.size(); }
  bool is_seekable() const override { return true; }
  absl::StatusOr<size_t> ReadAt(uint64_t offset, std::span<char> into) const override {
    return bytes_.copy(into.data(), into.size(), std::min<uint64_t>(offset, bytes_.size()));
  }

 private:
  std::string_view bytes_;
  size_t taken_ = 0;
};

}  // namespace noworse
