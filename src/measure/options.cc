#include "measure/options.h"

#include <algorithm>

namespace noworse {

Instruments InstrumentsFor(const Source& source, std::span<const Rule> rules,
                           const MeasureOptions& options) {
  const std::vector<Instrument>& asked =
      options.instruments.empty() ? source.measure.instruments : options.instruments;
  if (!asked.empty()) {
    const bool counts = std::ranges::count(asked, Instrument::kCounting) > 0;
    return {std::ranges::count(asked, Instrument::kTiming) > 0, counts, counts, false};
  }
  const bool counts = std::ranges::any_of(rules, [&](const Rule& rule) {
    return rule.AppliesTo(source.name) && !rule.optional &&
           std::ranges::count(rule.metric, kInstructions, &Pattern::text) > 0;
  });
  return {.instructions = counts, .are_default = !counts};
}

}  // namespace noworse
