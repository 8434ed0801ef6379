#include "instrument/instrument.h"

namespace noworse {

std::span<const Instrument* const> Instruments() {
  static const Instrument* const kAll[] = {&TheClock(), &InstructionCounter(), &MemoryCounter(),
                                           &SystemCallCounter()};
  return kAll;
}

void AddEnvironment(const std::vector<std::string>& variables, Job& job) {
  job.environment.insert(job.environment.end(), variables.begin(), variables.end());
}

double ValueOf(const Run& run, std::string_view metric) {
  const Column* column = run.FindColumn(metric, 0);
  return column != nullptr ? column->At(0) : kAbsent;
}

}  // namespace noworse
