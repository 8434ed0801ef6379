#include "io/lines.h"

#include <algorithm>

namespace noworse {

bool LineReader::Refill() {
  if (!status_.ok()) return false;
  const absl::StatusOr<std::string_view> chunk = input_.NextChunk(number_ + 1);
  status_ = chunk.status();
  rest_ = chunk.value_or("");
  return !rest_.empty();
}

size_t LineAt(std::string_view document, size_t offset) {
  return 1 + std::ranges::count(document.substr(0, offset), '\n');
}

}  // namespace noworse
