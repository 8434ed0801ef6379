#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "io/input.h"
#include "model/breakdown.h"

// Reads Callgrind's output for those who ran Callgrind themselves, and want more than a profile.
namespace noworse::callgrind {

// How much each event counts towards a cost. Other events count nothing.
using EventWeights = std::map<std::string, double, std::less<>>;

struct Dump {
  std::vector<FunctionCost> functions;  // By name.
  std::map<std::string, double, std::less<>> events;
  // With --dump-instr: how often the instruction at each address of each object ran.
  std::map<std::string, std::map<uint64_t, double>> executed;
};

absl::StatusOr<Dump> ReadDump(Input& input, const EventWeights& weights);

}  // namespace noworse::callgrind
