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
  for (const Instrument* instrument : Instruments()) {
    const bool is_wanted = named.empty() ? std::ranges::any_of(instrument->metrics(), is_in_a_rule)
                                         : is_named(*instrument);
    if (is_wanted && instrument != &TheClock()) choice.counters.push_back(instrument);
  }
  choice.is_default = named.empty() && choice.counters.empty();
  return choice;
}

}  // namespace noworse
