#include "instrument/instrument.h"

namespace noworse {

std::span<const Instrument* const> Instruments() {
  static const Instrument* const kAll[] = {&TheClock(), &InstructionCounter()};
  return kAll;
}

double ValueOf(const Run& run, std::string_view metric) {
  const Column* column = run.FindColumn(metric, 0);
  return column != nullptr ? column->At(0) : kAbsent;
}

}  // namespace noworse
