#include "model/work.h"

#include <cmath>

#include "base/text.h"
#include "model/metric.h"
#include "model/units.h"

namespace noworse {

WorkWords WordsFor(std::string_view metric) {
  if (metric == kInstructions) return {"runs", "ran", "instruction", "instructions"};
  if (metric == kSimulatedCycles) return {"takes", "took", "simulated cycle", "simulated cycles"};
  if (metric == kLinesRun) return {"runs", "ran", "line", "lines"};
  if (metric == kAllocsPerOp) return {"makes", "made", "allocation", "allocations"};
  if (metric == kBytesPerOp) return {"allocates", "allocated", "byte", "bytes"};
  if (metric == kSyscallsPerOp) return {"makes", "made", "system call", "system calls"};
  return {"has", "had", metric, metric};
}

std::string FigureOfWork(double amount) {
  constexpr double kLeastWhole = 10;
  return FormatValue(
      std::abs(amount) < kLeastWhole ? std::round(100 * amount) / 100 : std::round(amount), "");
}

std::string AmountOfWork(double amount, std::string_view metric) {
  const std::string figure = FigureOfWork(amount);
  return Cat(figure, " ", figure == "1" ? WordsFor(metric).one : WordsFor(metric).many);
}

}  // namespace noworse
