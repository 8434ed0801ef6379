#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Parses what follows the name in a Go result: "100  12.5 ns/op  3 allocs/op".
namespace noworse::go {

class Readings {
 public:
  struct Reading {
    double number;
    std::string_view unit;
  };

  Readings() = default;
  // The units point into the object.
  Readings(const Readings&) = delete;
  Readings& operator=(const Readings&) = delete;

  // False unless the text is a count and one or more pairs of a number and a unit.
  bool Parse(std::string_view text);

  // These two give what the last Parse() found, if it succeeded.
  std::span<const Reading> all() const { return readings_; }
  uint64_t iterations() const { return iterations_; }
  // Stays the same for as long as the units surely do.
  uint64_t units_version() const { return units_version_; }

 private:
  bool ParseTail(double first_number);

  // All after the first number. Repetitions mostly have the same, which is then not parsed again.
  std::string tail_;
  std::vector<Reading> readings_;
  uint64_t iterations_ = 0;
  uint64_t units_version_ = 0;
};

}  // namespace noworse::go
