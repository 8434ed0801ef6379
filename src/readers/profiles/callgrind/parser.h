#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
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

// Says whether an instruction is a system call that counts. The function is named as in the file.
using SystemCallTest =
    std::function<bool(std::string_view function, std::string_view object, uint64_t address)>;

// Callgrind charges a system call that waits to whichever thread ran last. With `is_system_call`
// and --dump-instr, "sysCount" is instead how often the instructions ran that it accepts.
absl::StatusOr<Dump> ReadDump(Input& input, const EventWeights& weights,
                              const SystemCallTest& is_system_call = nullptr);

}  // namespace noworse::callgrind
