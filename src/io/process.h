#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "io/bytes.h"

// Runs other programs, and collects or streams their output.
namespace noworse {

// A program to run. No shell sees the arguments.
struct Command {
  std::vector<std::string> arguments;    // The first is looked up on the PATH.
  std::string folder;                    // Empty for the current one.
  std::vector<std::string> environment;  // "NAME=value" to set, or "NAME" to unset.
  std::string_view input;
  bool merge_output = false;  // Standard error goes to `out` too.
  // If set, the program and its children are ended once they have written nothing for this long.
  std::chrono::seconds most_silence{0};
};

struct Completed {
  int status = 0;  // 128 plus the number of a signal that ended it.
  std::string out;
  std::string err;
  bool timed_out = false;
};

// An error only when the program could not be started; NotFound if it is not installed.
absl::StatusOr<Completed> RunCommand(const Command& command);

// The program's standard output as it comes. If it fails, the last read gives its standard error.
absl::StatusOr<ByteSourcePtr> StreamCommand(const Command& command);

// The variable's value, or nothing.
std::string GetEnvironment(const char* name);

}  // namespace noworse
