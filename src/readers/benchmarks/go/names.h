#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/run.h"

// Names Go's benchmarks so that they pair across machines and configurations.
namespace noworse::go {

// A benchmark that failed or was skipped, under the name that Go printed.
struct Failure {
  std::string name;
  std::string package;
  std::string place;
  std::string cause;
};

// The N of a name that ends in "-N", or nothing.
std::string_view TrailingNumber(std::string_view name);

// Gives a run's rows their lasting identities, which only the whole file can tell, and adds the
// failures. Rows come with the name as printed, and the configuration as their variant, one
// "key=value" a line.
//
// A name loses its GOMAXPROCS suffix, so that runners with different core counts pair, unless the
// benchmark ran under several. The variant keeps only the keys that tell its namesakes apart.
// `whole_names` marks the rows whose name is known to have no suffix; it may end early.
void NormalizeNames(Run& run, std::vector<bool> whole_names, std::vector<Failure> failures);

}  // namespace noworse::go
