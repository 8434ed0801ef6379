#pragma once

#include <string>
#include <vector>

#include "judge/explain/source_files.h"
#include "model/breakdown.h"

// Compares the breakdowns of a benchmark's two sides, function by function and line by line.
namespace noworse {

// What a function costs on each side.
struct Charge {
  const FunctionCost* function = nullptr;
  const FunctionCost* old = nullptr;  // Without costs, if the function is new.
  double baseline = 0;
  double current = 0;
  std::string via;  // The library's function whose calls make up most of the gain, if any do.

  double gain() const { return current - baseline; }
};

// Both of these give the largest gain first, and point into the breakdowns.

// Each function with its own cost.
std::vector<Charge> SelfCharges(const Breakdown& current, const Breakdown& baseline);

// The project's functions, each with its own cost and that of the libraries that it calls. What a
// library spends in calling the project back goes to the function that it calls.
std::vector<Charge> ProjectCharges(const Breakdown& current, const Breakdown& baseline,
                                   const SourceFiles& files);

// What each of the function's current lines cost before. A new line has 0.
std::vector<double> BaselineOfLines(const Charge& charge, const SourceFiles& files);

bool IsOfProject(const FunctionCost& function, const SourceFiles& files);
bool HasCalls(const Breakdown& breakdown);

}  // namespace noworse
