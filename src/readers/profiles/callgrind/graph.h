#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "model/profile.h"

// Callgrind's calls between functions, and the totals and call paths that follow from them.
namespace noworse::callgrind {

// Costs by function and by call, as callgrind gives them: there are no stacks.
struct CallGraph {
  struct Function {
    RowId row = kNoRow;  // Several functions may share one.
    double self = 0;
    // An inner level of a recursion, whose cost the outermost level's calls already hold.
    bool reentered = false;
  };
  struct Call {
    uint32_t caller = 0;  // In `functions`.
    uint32_t callee = 0;
    double cost = 0;
  };

  std::vector<Function> functions;
  std::vector<Call> calls;
};

// The total cost of each row. `whole` is the sum of the functions' own costs.
std::vector<double> TotalCosts(const CallGraph& graph, size_t rows, double whole);

// Fills the profile's tree and callees, assuming that a function spends its cost alike whoever
// calls it. A function's direct calls are exact; deeper ones are estimates, and the smallest are
// left out.
absl::Status EstimateCallPaths(const CallGraph& graph, const std::vector<double>& totals,
                               std::string_view path, Profile& profile);

}  // namespace noworse::callgrind
