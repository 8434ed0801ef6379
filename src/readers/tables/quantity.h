#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "io/numbers.h"
#include "model/units.h"

// Reads the numbers and units in a table's cells.
namespace noworse::tables {

// Whether the cell is a finite number in some locale, bare or with a unit.
bool IsQuantity(std::string_view cell);
std::string_view UnitOf(std::string_view cell);

// Whether the cell is one of the ways to write that there is no value: "", "-", "n/a", "nan".
bool IsMissing(std::string_view cell);

struct Quantity {
  double number = 0;
  std::string_view unit;  // As spelled; empty if there is none.
};

// Reads a table's numbers, by the decimal mark that its cells or the user have shown it to have.
class NumberReader {
 public:
  explicit NumberReader(std::optional<DecimalMark> stated) : stated_(stated) {}

  // Takes the cell as evidence of the mark.
  void Observe(std::string_view cell);
  // Without this, "1.234" is a fraction unless other cells have decimal commas.
  void DoubtPoints() { doubts_points_ = true; }
  bool reads_points() const { return stated_ ? stated_ == DecimalMark::kPoint : !saw_comma_; }

  // Unset when the cell holds no finite number; an error, with no place, when it could be two.
  absl::StatusOr<std::optional<Quantity>> Read(std::string_view cell) const;

 private:
  std::optional<DecimalMark> stated_;
  bool saw_point_ = false;
  bool saw_comma_ = false;
  bool doubts_points_ = false;
};

// The cause of a Flaw in a cell that holds no finite number.
std::string NotANumber(std::string_view cell);

}  // namespace noworse::tables
