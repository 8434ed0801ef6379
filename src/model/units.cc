#include "model/units.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "absl/strings/str_format.h"
#include "base/text.h"

namespace noworse {
namespace {

struct Spelling {
  std::string_view text;
  double scale;
};

constexpr double kKi = 1024;
// In lower case. The two micro signs are U+00B5 and U+03BC.
constexpr Spelling kTimeSpellings[] = {{"ns", 1},
                                       {"us", 1e3},
                                       {"ms", 1e6},
                                       {"s", 1e9},
                                       {"ps", 1e-3},
                                       {"\u00b5s", 1e3},
                                       {"\u03bcs", 1e3},
                                       {"nsec", 1},
                                       {"usec", 1e3},
                                       {"msec", 1e6},
                                       {"sec", 1e9},
                                       {"secs", 1e9},
                                       {"nanosecond", 1},
                                       {"nanoseconds", 1},
                                       {"microsecond", 1e3},
                                       {"microseconds", 1e3},
                                       {"millisecond", 1e6},
                                       {"milliseconds", 1e6},
                                       {"second", 1e9},
                                       {"seconds", 1e9},
                                       {"min", 60e9},
                                       {"minute", 60e9},
                                       {"minutes", 60e9},
                                       {"h", 3600e9},
                                       {"hr", 3600e9},
                                       {"hour", 3600e9},
                                       {"hours", 3600e9}};
constexpr Spelling kSizeSpellings[] = {{"b", 1},
                                       {"byte", 1},
                                       {"bytes", 1},
                                       {"kb", 1e3},
                                       {"mb", 1e6},
                                       {"gb", 1e9},
                                       {"tb", 1e12},
                                       {"kib", kKi},
                                       {"mib", kKi* kKi},
                                       {"gib", kKi* kKi* kKi},
                                       {"tib", kKi* kKi* kKi* kKi},
                                       {"kilobytes", 1e3},
                                       {"megabytes", 1e6},
                                       {"gigabytes", 1e9}};
constexpr Spelling kOperationSpellings[] = {
    {"op", 1},         {"ops", 1},       {"iter", 1},       {"iters", 1},  {"iteration", 1},
    {"iterations", 1}, {"operation", 1}, {"operations", 1}, {"kops", 1e3}, {"mops", 1e6}};

constexpr Spelling kShownTimes[] = {{"ns", 1}, {"\u00b5s", 1e3}, {"ms", 1e6}, {"s", 1e9}};
constexpr Spelling kShownSizes[] = {
    {"B", 1}, {"KiB", kKi}, {"MiB", kKi* kKi}, {"GiB", kKi* kKi* kKi}};
constexpr Spelling kShownRates[] = {{"", 1}, {"k", 1e3}, {"M", 1e6}, {"G", 1e9}};

std::optional<double> ScaleIn(std::span<const Spelling> spellings, std::string_view text) {
  for (const Spelling& spelling : spellings) {
    if (EqualsIgnoreCase(spelling.text, text)) return spelling.scale;
  }
  return std::nullopt;
}

std::optional<Unit> ParseSimpleUnit(std::string_view text) {
  if (text == kPercent) return Unit{std::string(kPercent)};
  if (auto scale = ScaleIn(kTimeSpellings, text)) return Unit{std::string(kNanoseconds), *scale};
  if (auto scale = ScaleIn(kSizeSpellings, text)) return Unit{std::string(kBytes), *scale};
  return std::nullopt;
}

// Four significant digits, or every whole digit.
std::string Readable(double value) {
  const double size = std::abs(value);
  if (size >= 1000 && size < 1e15) {
    return Cat(value < 0 ? "-" : "", WithThousands(static_cast<size_t>(std::llround(size))));
  }
  return absl::StrFormat("%.4g", value);
}

const Spelling& LargestFitting(std::span<const Spelling> steps, double value) {
  size_t step = 0;
  while (step + 1 < steps.size() && std::abs(value) >= steps[step + 1].scale) ++step;
  return steps[step];
}

std::string Scaled(std::span<const Spelling> steps, double value) {
  const Spelling& step = LargestFitting(steps, value);
  return Cat(Readable(value / step.scale), " ", step.text);
}

}  // namespace

double Unit::Convert(double value) const {
  const double scaled = value * scale;
  if (scaled > 0 && scaled < least) return 0;
  if (scale == 1 || scaled == std::floor(scaled) || !std::isfinite(scaled)) return scaled;
  constexpr int kTrustedDigits = 15;
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), scaled,
                                  std::chars_format::general, kTrustedDigits)
                        .ptr;
  double rounded = scaled;
  std::from_chars(digits.data(), end, rounded);
  return rounded;
}

std::optional<Unit> ParseUnit(std::string_view spelling) {
  const size_t slash = spelling.rfind('/');
  if (slash == std::string_view::npos) return ParseSimpleUnit(Trim(spelling));
  const std::string_view amount = Trim(spelling.substr(0, slash));
  const std::string_view per = Trim(spelling.substr(slash + 1));
  if (ScaleIn(kOperationSpellings, per) == 1) {
    std::optional<Unit> unit = ParseSimpleUnit(amount);
    if (unit && unit->canonical == kBytes) unit->least = kLeastBytesPerOperation;
    return unit;
  }
  const std::optional<double> nanoseconds = ScaleIn(kTimeSpellings, per);
  if (!nanoseconds) return std::nullopt;
  const double per_second = 1e9 / *nanoseconds;
  if (auto scale = ScaleIn(kSizeSpellings, amount)) {
    return Unit{std::string(kBytesPerSecond), *scale * per_second};
  }
  if (auto scale = ScaleIn(kOperationSpellings, amount)) {
    return Unit{std::string(kOpsPerSecond), *scale * per_second};
  }
  return Unit{Cat(amount, "/s"), per_second};
}

Unit UnitOrVerbatim(std::string_view spelling) {
  return ParseUnit(spelling).value_or(Unit{std::string(Trim(spelling))});
}

bool IsRate(std::string_view canonical) { return canonical.ends_with("/s"); }

std::string FormatValue(double value, std::string_view canonical) {
  if (!std::isfinite(value)) return FormatExact(value);
  if (canonical == kPercent) return absl::StrFormat("%.2f%%", value);
  if (canonical == kNanoseconds) return Scaled(kShownTimes, value);
  if (canonical == kBytes) return Scaled(kShownSizes, value);
  if (canonical == kBytesPerSecond) return Cat(Scaled(kShownSizes, value), "/s");
  if (IsRate(canonical)) {
    const Spelling& step = LargestFitting(kShownRates, value);
    return Cat(Readable(value / step.scale), step.text, canonical == "/s" ? "" : " ", canonical);
  }
  return Cat(Readable(value), canonical.empty() ? "" : " ", canonical);
}

std::string FormatExact(double value) {
  if (std::isnan(value)) return "nan";
  std::array<char, 32> text{};
  char* const last = text.data() + text.size();
  const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
  char* const end = whole ? std::to_chars(text.data(), last, static_cast<int64_t>(value)).ptr
                          : std::to_chars(text.data(), last, value).ptr;
  return {text.data(), end};
}

}  // namespace noworse
