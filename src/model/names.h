#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/memory.h"
#include "model/id_table.h"

// Compact storage for many strings.
namespace noworse {

using Names = std::set<std::string, std::less<>>;

// Strings end to end in one buffer. Appending invalidates the views given out before.
class TextColumn {
 public:
  size_t size() const { return ends_.size() - 1; }
  size_t bytes() const { return text_.size(); }
  std::string_view operator[](size_t index) const {
    return {text_.data() + ends_[index], ends_[index + 1] - ends_[index]};
  }
  void Append(std::string_view text) {
    text_.append(text);
    ends_.push_back(static_cast<uint32_t>(text_.size()));
  }
  void Reserve(size_t count, size_t bytes) {
    ReserveLarge(ends_, count + 1);
    ReserveLarge(text_, bytes);
  }

 private:
  std::string text_;
  std::vector<uint32_t> ends_ = {0};
};

// Distinct strings, numbered from 0 in order of arrival.
class NameTable {
 public:
  size_t size() const { return names_.size(); }
  size_t bytes() const { return names_.bytes(); }
  std::string_view operator[](uint32_t id) const { return names_[id]; }

  // The name's id, or kNoId.
  uint32_t Find(std::string_view name) const {
    return ids_.Find(HashText(name), [&](uint32_t id) { return names_[id] == name; });
  }
  uint32_t Intern(std::string_view name) {
    const auto fresh = static_cast<uint32_t>(size());
    const uint32_t found =
        ids_.FindOrInsert(HashText(name), fresh, [&](uint32_t id) { return names_[id] == name; });
    if (found == fresh) names_.Append(name);
    return found;
  }

 private:
  TextColumn names_;
  IdTable ids_;
};

}  // namespace noworse
