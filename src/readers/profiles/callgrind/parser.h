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

// An instruction of a library's header or crate, which may have been inlined into the function.
struct LibraryInstruction {
  std::string function;
  std::string object;
  uint64_t address = 0;
  std::string file;
  uint32_t line = 0;

  auto operator<=>(const LibraryInstruction&) const = default;
};

// The C library's string routines, such as memcmp, choose their instructions by the addresses of
// their arguments. So a dump has these two events for them, and leaves them out of `executed`.
inline constexpr std::string_view kStringInstructions = "string instructions";
inline constexpr std::string_view kStringCalls = "string calls";

struct Dump {
  std::vector<FunctionCost> functions;  // By name.
  std::map<std::string, double, std::less<>> events;
  // With --dump-instr: how often the instruction at each address of each object ran.
  std::map<std::string, std::map<uint64_t, double>> executed;
  // With --dump-instr: the cost of each such instruction, with the call that it makes.
  std::map<LibraryInstruction, double> of_libraries;
};

// Tests of an instruction, which mend what Callgrind gets wrong in a runtime that has threads and
// stacks of its own. They need --dump-instr, and each may be null.
struct Corrections {
  // Callgrind charges a system call that waits to whichever thread ran last. With this, "sysCount"
  // is how often the instructions ran that it accepts. The function is named as in the file.
  std::function<bool(std::string_view function, std::string_view object, uint64_t address)>
      is_system_call;
  // After a switch of stacks, Callgrind takes each return for a call. With this, those are left
  // out.
  std::function<bool(std::string_view object, uint64_t address)> is_return;
};

absl::StatusOr<Dump> ReadDump(Input& input, const EventWeights& weights,
                              const Corrections& corrections = {});

}  // namespace noworse::callgrind
