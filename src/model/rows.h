#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/id_table.h"
#include "model/names.h"

// The identities of the things that a run measured.
namespace noworse {

using RowId = uint32_t;
inline constexpr RowId kNoRow = kNoId;

// What is measured. It never depends on neighbouring rows or on line numbers.
struct Identity {
  std::string_view name;     // As the tool spells it.
  std::string_view group;    // Source file, package, test case.
  std::string_view variant;  // Signature, parameters.

  auto operator<=>(const Identity&) const = default;
};

// "name variant (group)", for a message.
std::string Describe(const Identity& identity);

// Rows that a tool does not tell apart get the variants "", "#2", "#3"…, after any that they have.
std::string WithOrdinal(std::string_view variant, size_t ordinal);
std::string_view WithoutOrdinal(std::string_view variant);

// The things that a run measured, in columns. A label that no row has takes no memory.
class Rows {
 public:
  size_t size() const { return names_.size(); }
  size_t name_bytes() const { return names_.bytes() + labels_.bytes(); }

  std::string_view name(RowId row) const { return names_[row]; }
  std::string_view group(RowId row) const { return Label(groups_, row); }
  std::string_view variant(RowId row) const { return Label(variants_, row); }
  Identity operator[](RowId row) const { return {name(row), group(row), variant(row)}; }
  bool has_groups() const { return !groups_.empty(); }
  bool has_variants() const { return !variants_.empty(); }

  // Where the thing is defined, for annotations and `changed`. Empty and 0 when unknown.
  std::string_view file(RowId row) const { return Label(files_, row); }
  uint32_t line(RowId row) const { return row < lines_.size() ? lines_[row] : 0; }
  uint32_t last_line(RowId row) const { return row < last_lines_.size() ? last_lines_[row] : 0; }
  void SetPlace(RowId row, std::string_view file, uint32_t line, uint32_t last_line = 0);

  // The row, or kNoRow. Sees only indexed rows, as all rows of a finished run are.
  RowId Find(const Identity& identity) const;
  // For each row of `other`, the same row here or kNoRow.
  std::vector<RowId> FindAll(const Rows& other, int jobs) const;

  RowId FindOrAdd(const Identity& identity);

  // Adds a row without a look-up, which is much faster in bulk. Index() must follow.
  RowId Append(const Identity& identity) {
    const auto row = static_cast<RowId>(size());
    names_.Append(identity.name);
    if (!identity.group.empty()) SetLabel(groups_, row, identity.group);
    if (!identity.variant.empty()) SetLabel(variants_, row, identity.variant);
    return row;
  }
  // Indexes the appended rows. Returns each that repeats an earlier one, as (earlier, repeat); the
  // caller makes those distinct with SetVariant() and calls Reindex().
  std::vector<std::pair<RowId, RowId>> Index();
  std::vector<std::pair<RowId, RowId>> Reindex();
  void SetVariant(RowId row, std::string_view variant) { SetLabel(variants_, row, variant); }

  // Puts every row in `group`, before any group that it has: "group/old".
  void NestIn(std::string_view group);

  void Reserve(size_t rows, size_t name_bytes) { names_.Reserve(rows, name_bytes); }

 private:
  using LabelColumn = std::vector<uint32_t>;  // Ids in labels_; kNoId, or no entry, for "".

  std::string_view Label(const LabelColumn& column, RowId row) const {
    return row < column.size() && column[row] != kNoId ? labels_[column[row]] : std::string_view();
  }
  void SetLabel(LabelColumn& column, RowId row, std::string_view label);
  void FindRange(const Rows& other, RowId begin, RowId end, std::span<RowId> found) const;

  TextColumn names_;
  NameTable labels_;
  LabelColumn groups_;
  LabelColumn variants_;
  LabelColumn files_;
  std::vector<uint32_t> lines_;
  std::vector<uint32_t> last_lines_;
  IdTable index_;
  RowId indexed_ = 0;
};

}  // namespace noworse
