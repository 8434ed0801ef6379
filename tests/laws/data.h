#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "laws/dice.h"

// Random measurements: a history, and a change on top of it. All sources name the same few
// functions, so that rules can join them.
namespace noworse::laws {

// A CSV table, Go benchmarks, folded stacks, and a Callgrind file.
enum class Shape : uint8_t { kTable, kTimings, kSampled, kCounted };

struct Quantity {
  std::string name;
  std::string unit;  // As a rule writes it.
  bool higher_is_better = false;
  bool noisy = false;
};

// One file's samples, by row and metric. A profile's rows are stacks, each with a kCost.
using Sheet = std::map<std::string, std::map<std::string, std::vector<double>>>;
inline const std::string kCost = "cost";

struct Data {
  std::string name;
  Shape shape = Shape::kTable;
  std::vector<Sheet> past;     // Oldest first.
  std::vector<Sheet> current;  // Repeats.

  bool is_profile() const { return shape == Shape::kSampled || shape == Shape::kCounted; }
  bool is_exact() const { return shape == Shape::kTable || shape == Shape::kCounted; }
  std::span<const Quantity> quantities() const;
  const Quantity& QuantityOf(std::string_view metric) const;

  // The rows, or a profile's symbols.
  std::set<std::string> NamesIn(const Sheet& sheet) const;
  // The median of the samples, or a symbol's share of the profile in percent.
  std::optional<double> ValueIn(const Sheet& sheet, const std::string& row,
                                const std::string& metric, std::string_view under = "") const;
  // A sample that is NaN is written as `n/a`.
  std::string Text(const Sheet& sheet) const;
};

Data RandomData(std::string name, Shape shape, Dice& dice);

bool IsOnStack(std::string_view symbol, std::string_view stack);
std::string LeafOf(std::string_view stack);
double WholeOf(const Sheet& profile);

}  // namespace noworse::laws
