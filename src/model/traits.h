#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What a benchmark program offers to whatever observes it. The stages `harness` and `instrument`
// know each other only through these types.
namespace noworse {

// How long a benchmark is asked to repeat. Only one of the two is set.
struct Length {
  double seconds = 0;
  uint64_t iterations = 0;  // Only for Traits::Loop::kFixed.
};

struct Traits {
  // How the benchmark's own work is told from the rest of its process.
  enum class Loop : uint8_t {
    kProcess,  // The whole process is one iteration.
    // The program runs loops of growing length, each between calls of `loop_start` and
    // `loop_finish`. While a loop is far too short, the next has ten times its iterations.
    kMarked,
    kFixed,  // The program runs as many iterations as it is told, so two lengths can be subtracted.
  };
  // The times that the program reports by itself.
  enum class Clocks : uint8_t {
    kNone,
    kWall,
    kWallAndCpu,  // The CPU time is that of the benchmark's own thread.
    kManual,      // The same, but the benchmark sets its wall time by any means that it likes.
  };

  Loop loop = Loop::kProcess;
  Clocks clocks = Clocks::kNone;
  std::string loop_start;  // A function's demangled name.
  std::string loop_finish;
  bool sets_own_length = false;  // The benchmark ignores the Length that it is given.

  uint64_t fixed_iterations = 0;  // Set if every loop has just so many.

  // Why its work cannot be counted, to read after its name. Empty if it can.
  std::string why_uncountable;
  // The variables that make its work repeat, and within how many percent it then does.
  std::vector<std::string> steady_environment;
  double tolerance = 0;

  bool is_behind_shell = false;  // The job's first process is a shell, and not the program.
  bool may_collide = false;      // Further copies of it may fight over a port or a file.
};

}  // namespace noworse
