#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/rows.h"

// Where in the code a row's cost arises. It explains a change, and no rule gates it.
namespace noworse {

struct LineCost {
  std::string file;  // As the debug information has it. A stored baseline keeps only the cost.
  uint32_t line = 0;
  double cost = 0;  // With the calls that the line makes.
};

struct CallCost {
  std::string callee;
  double cost = 0;  // With the callee's own calls.
};

struct FunctionCost {
  std::string name;
  double self = 0;
  double total = 0;             // With its callees.
  std::vector<LineCost> lines;  // By file and line. Empty without debug information.
  std::vector<CallCost> calls;  // By callee. Only Callgrind tells them, and no baseline keeps them.
};

struct Frame {
  std::string function;
  std::string file;  // Empty without debug information.
  uint32_t line = 0;
};

// What was allocated from one call stack.
struct AllocationSite {
  std::vector<Frame> frames;  // The innermost first.
  double count = 0;
  double bytes = 0;
};

struct Breakdown {
  RowId row = kNoRow;
  // What the costs are of. For `time` they are cycles that a simulation estimates, or, for an
  // interpreted language, the lines that ran.
  std::string metric;
  // By name, without the smallest. A symbol of a profile has only itself.
  std::vector<FunctionCost> functions;
  bool is_simulated = false;
  // For a simulation: how often each instruction ran, by object file and address. Not stored.
  std::map<std::string, std::map<uint64_t, double>> executed;
};

// Null if the list, which is sorted by name, has none of that name.
template <typename Functions>
auto* FindFunction(Functions& functions, std::string_view name) {
  const auto found = std::ranges::lower_bound(functions, name, {}, &FunctionCost::name);
  return found != functions.end() && found->name == name ? &*found : nullptr;
}

inline double WholeOf(const std::vector<FunctionCost>& functions) {
  double whole = 0;
  for (const FunctionCost& function : functions) whole += function.self;
  return whole;
}

}  // namespace noworse
