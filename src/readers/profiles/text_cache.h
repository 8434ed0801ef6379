#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "model/names.h"

// Remembers what was made of text that keeps coming back. It forgets all when it grows large.
//
// A frame mostly has the same neighbour as the last time, so that is tried before any hashing.
namespace noworse {

template <typename Value>
class TextCache {
 public:
  explicit TextCache(size_t most_bytes = 8 * limits::kMiB) : most_bytes_(most_bytes) {}

  // Valid until the next change.
  const Value* Find(std::string_view text) {
    if (entries_.empty()) return nullptr;
    uint32_t id = entries_[last_].next;
    if (texts_[id] != text) {
      id = texts_.Find(text);
      if (id == kNoId) return nullptr;
      entries_[last_].next = id;
    }
    last_ = id;
    return &entries_[id].value;
  }
  // For text that Find() does not have.
  void Remember(std::string_view text, const Value& value) {
    if (texts_.bytes() > most_bytes_) {
      *this = TextCache(most_bytes_);
      has_forgotten_ = true;
    }
    last_ = texts_.Intern(text);
    entries_.push_back({value});
  }
  template <typename Compute>
  Value Get(std::string_view text, const Compute& compute) {
    if (const Value* known = Find(text)) return *known;
    Remember(text, compute());
    return entries_.back().value;
  }

  // Whether one cache could have held all that these two were given.
  bool HasRoomFor(const TextCache& other) const {
    return !has_forgotten_ && !other.has_forgotten_ &&
           texts_.bytes() + other.texts_.bytes() <= most_bytes_;
  }
  // Calls `visit(text, value)` in the order of arrival.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (uint32_t id = 0; id < entries_.size(); ++id) visit(texts_[id], entries_[id].value);
  }

 private:
  struct Entry {
    Value value;
    uint32_t next = 0;
  };

  size_t most_bytes_;
  NameTable texts_;
  std::vector<Entry> entries_;
  uint32_t last_ = 0;
  bool has_forgotten_ = false;
};

}  // namespace noworse
