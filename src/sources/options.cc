#include "sources/options.h"

#include <algorithm>

namespace noworse {
InstrumentChoice InstrumentsFor(const Source& source, std::span<const Rule> rules,
                                const MeasureOptions& options) {
  const std::vector<std::string>& named =
      options.instruments.empty() ? source.measure.instruments : options.instruments;
  const auto is_in_a_rule = [&](std::string_view metric) {
    return std::ranges::any_of(rules, [&](const Rule& rule) {
      return rule.AppliesTo(source.name) && !rule.optional &&
             std::ranges::count(rule.metric, metric, &Pattern::text) > 0;
    });
  };
  const auto is_named = [&](const Instrument& instrument) {
    return std::ranges::count(named, instrument.name()) > 0;
  };

  InstrumentChoice choice = {.times = named.empty() || is_named(TheClock()),
                             .simulates_failures = named.empty() || is_named(InstructionCounter())};
  choice.is_default = named.empty() && !is_in_a_rule(kInstructions);
  for (const Instrument* instrument : Instruments()) {
    Names required;
    for (const std::string_view metric : instrument->metrics()) {
      if (named.empty() ? is_in_a_rule(metric) : is_named(*instrument)) required.emplace(metric);
    }
    const bool is_usual = named.empty() && instrument == &MemoryCounter();
    if (instrument != &TheClock() && (is_usual || !required.empty()))
      choice.counts.push_back({instrument, std::move(required)});
  }
  return choice;
}

}  // namespace noworse
