#include "readers/benchmarks/jmh/scores.h"

#include <algorithm>

namespace noworse::jmh {

std::string Variant(std::string_view mode, std::string_view parameters, std::string_view threads) {
  std::string variant = mode.empty() ? "" : Cat("mode=", mode);
  if (!parameters.empty()) variant += Cat(" ", parameters);
  if (AllDigits(threads) && threads != "1") variant += Cat(" threads=", threads);
  return std::string(TrimLeft(variant));
}

std::string Parameters(const std::vector<std::pair<std::string_view, std::string_view>>& all) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : all) {
    if (!value.empty() && value != "N/A") settings.push_back(Cat(name, "=", value));
  }
  std::ranges::sort(settings);
  return Join(settings, " ");
}

Measure SecondaryMeasure(std::string_view key, std::string_view unit) {
  constexpr std::string_view kMiddleDot = "\u00B7";
  ConsumePrefix(key, kMiddleDot);
  if (key == "gc.alloc.rate.norm") return MeasureOf(kBytesPerOp, kBytes);
  const std::string name = ReplaceAll(key, kMiddleDot, ":");
  const std::optional<Unit> known = ParseUnit(unit);
  // JMH's "MB" is 1024 * 1024 bytes, so sizes keep their spelling.
  const bool converts = known && (known->scale == 1 || known->canonical == kNanoseconds ||
                                  known->canonical == kOpsPerSecond);
  const Unit chosen = converts ? *known : Unit{std::string(unit)};
  const bool is_taken = name == kTime || name == kThroughput || name == kBytesPerOp;
  return WithoutDirection(
      Noisy(MeasureOf(is_taken ? Cat("secondary_", name) : name, chosen.canonical, chosen.scale)));
}

absl::Status AddScore(std::string_view title, std::string_view variant, double score,
                      std::string_view unit, const LinePlace& at, Results& results) {
  const std::string_view name = ConsumeUntil(title, ':');
  if (unit == "---") return absl::OkStatus();  // A profiler's text, such as a stack dump.
  ASSIGN_OR_RETURN(const Measure measure,
                   title.empty() ? PrimaryMeasure(unit, at) : SecondaryMeasure(title, unit));
  results.Add(results.Row({.name = name, .variant = variant}), measure, score, at);
  return absl::OkStatus();
}

}  // namespace noworse::jmh
