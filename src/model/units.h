#pragma once

#include <optional>
#include <string>
#include <string_view>

// Parses, converts and prints units.
namespace noworse {

// Canonical units. A count has the empty unit; one that noworse does not know keeps its spelling.
inline constexpr std::string_view kNanoseconds = "ns";
inline constexpr std::string_view kBytes = "bytes";
inline constexpr std::string_view kPercent = "%";
inline constexpr std::string_view kBytesPerSecond = "bytes/s";
inline constexpr std::string_view kOpsPerSecond = "ops/s";

// A harness spreads what it allocates itself over the operations, so an operation that allocates
// nothing is reported with a fraction of a byte.
inline constexpr double kLeastBytesPerOperation = 1;

struct Unit {
  std::string canonical;
  double scale = 1;  // Canonical units in one of these.
  double least = 0;  // In the canonical unit. A positive value below this stands for 0.

  // The value in the canonical unit, free of the float dust that multiplying leaves, so that
  // 1.1 ms equals 1100 us.
  double Convert(double value) const;
};

// Knows times (ps to hours), sizes (kB is 1000 bytes, KiB 1024), "%", any of those per operation
// ("ns/op", "B/iter") and anything per time ("MiB/s", "ops/ms", "req/sec").
std::optional<Unit> ParseUnit(std::string_view spelling);

// ParseUnit(), or else the spelling as it stands.
Unit UnitOrVerbatim(std::string_view spelling);

bool IsRate(std::string_view canonical);
// A time, or a rate, which is the same measurement turned over.
inline bool IsOfSpeed(std::string_view unit) { return unit == kNanoseconds || IsRate(unit); }

// For people: "4.82 ms", "1.5 MiB", "42.83%", "1,204".
std::string FormatValue(double value, std::string_view canonical);

// The shortest text that reads back as the same double.
std::string FormatExact(double value);

}  // namespace noworse
