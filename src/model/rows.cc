#include "model/rows.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "base/text.h"

namespace noworse {
namespace {

// Look-ups go in batches of this many, so that their cache misses overlap.
constexpr RowId kLookupBatch = 32;

uint32_t HashIdentity(const Identity& identity) {
  uint32_t hash = HashText(identity.name);
  if (!identity.group.empty()) hash = hash * 31 + HashText(identity.group);
  if (!identity.variant.empty()) hash = hash * 37 + HashText(identity.variant);
  return hash;
}

}  // namespace

std::string Describe(const Identity& identity) {
  std::string text(identity.name);
  if (!identity.variant.empty())
    text += Cat(identity.variant[0] == '(' ? "" : " ", identity.variant);
  if (!identity.group.empty()) text += Cat(" (", identity.group, ")");
  return text;
}

std::string WithOrdinal(std::string_view variant, size_t ordinal) {
  return ordinal == 1 ? std::string(variant) : Cat(variant, "#", std::to_string(ordinal));
}

std::string_view WithoutOrdinal(std::string_view variant) {
  const size_t mark = variant.rfind('#');
  const bool numbered = mark != std::string_view::npos && AllDigits(variant.substr(mark + 1));
  return numbered ? variant.substr(0, mark) : variant;
}

void Rows::SetLabel(LabelColumn& column, RowId row, std::string_view label) {
  if (column.size() <= row) {
    if (label.empty()) return;
    column.resize(row + 1, kNoId);
  }
  if (label.empty()) {
    column[row] = kNoId;
  } else {
    column[row] =
        row > 0 && Label(column, row - 1) == label ? column[row - 1] : labels_.Intern(label);
  }
}

void Rows::SetPlace(RowId row, std::string_view file, uint32_t line, uint32_t last_line) {
  SetLabel(files_, row, file);
  if (line == 0) return;
  if (lines_.size() <= row) lines_.resize(row + 1);
  lines_[row] = line;
  if (last_line == 0) return;
  if (last_lines_.size() <= row) last_lines_.resize(row + 1);
  last_lines_[row] = last_line;
}

RowId Rows::Find(const Identity& identity) const {
  return index_.Find(HashIdentity(identity), [&](RowId row) { return (*this)[row] == identity; });
}

RowId Rows::FindOrAdd(const Identity& identity) {
  const auto fresh = static_cast<RowId>(size());
  const RowId found = index_.FindOrInsert(HashIdentity(identity), fresh,
                                          [&](RowId row) { return (*this)[row] == identity; });
  if (found == fresh) indexed_ = Append(identity) + 1;
  return found;
}

void Rows::FindRange(const Rows& other, RowId begin, RowId end, std::span<RowId> found) const {
  RowId guess = begin;  // Most tools keep their order, so the next row is tried first.
  while (begin < end) {
    if (guess < size() && (*this)[guess] == other[begin]) {
      found[begin++] = guess++;
      continue;
    }
    const RowId count = std::min(kLookupBatch, end - begin);
    std::array<uint32_t, kLookupBatch> hashes{};
    for (RowId i = 0; i < count; ++i) {
      hashes[i] = HashIdentity(other[begin + i]);
      index_.Prefetch(hashes[i]);
    }
    for (RowId i = 0; i < count; ++i) {
      const RowId likely = index_.Find(hashes[i], [](RowId) { return true; });
      if (likely != kNoRow) __builtin_prefetch(name(likely).data());
    }
    for (RowId i = 0; i < count; ++i, ++begin) {
      const Identity wanted = other[begin];
      found[begin] = index_.Find(hashes[i], [&](RowId row) { return (*this)[row] == wanted; });
      if (found[begin] != kNoRow) guess = found[begin] + 1;
    }
  }
}

std::vector<RowId> Rows::FindAll(const Rows& other, int jobs) const {
  constexpr size_t kRowsPerTask = size_t{1} << 16;
  std::vector<RowId> found(other.size());
  ParallelFor((other.size() + kRowsPerTask - 1) / kRowsPerTask, jobs, [&](size_t task) {
    FindRange(other, task * kRowsPerTask, std::min(other.size(), (task + 1) * kRowsPerTask), found);
  });
  return found;
}

std::vector<std::pair<RowId, RowId>> Rows::Index() {
  std::vector<std::pair<RowId, RowId>> repeats;
  index_.Reserve(size());
  while (indexed_ < size()) {
    const RowId count = std::min<RowId>(kLookupBatch, size() - indexed_);
    std::array<uint32_t, kLookupBatch> hashes{};
    for (RowId i = 0; i < count; ++i) {
      hashes[i] = HashIdentity((*this)[indexed_ + i]);
      index_.Prefetch(hashes[i]);
    }
    for (RowId i = 0; i < count; ++i, ++indexed_) {
      const RowId first = index_.FindOrInsert(
          hashes[i], indexed_, [&](RowId row) { return (*this)[row] == (*this)[indexed_]; });
      if (first != indexed_) repeats.emplace_back(first, indexed_);
    }
  }
  return repeats;
}

std::vector<std::pair<RowId, RowId>> Rows::Reindex() {
  index_ = IdTable();
  indexed_ = 0;
  return Index();
}

void Rows::NestIn(std::string_view group) {
  for (RowId row = 0; row < size(); ++row) {
    const std::string_view inner = this->group(row);
    if (inner.empty()) {
      SetLabel(groups_, row, group);
    } else {
      SetLabel(groups_, row, Cat(group, "/", inner));
    }
  }
  Reindex();
}

}  // namespace noworse
