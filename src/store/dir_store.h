#pragma once

#include <memory>
#include <string>

#include "store/baseline_store.h"

// One source's baselines in a folder:
//
//   [TESTBED/]SOURCE.txt                          what was accepted
//   [TESTBED/]SOURCE.history/NUMBER-COMMIT-….txt  one file for each time that it was recorded
//
// An accepted file is the baseline whatever is recorded before or after it, so that nothing but a
// reviewed change to it loosens the gate; the records then only show how noisy a series is. Without
// one, the newest record is the baseline.
namespace noworse {

// Reading the working tree's files starts no process.
std::unique_ptr<BaselineStore> OpenDirStore(const Repository& repository, const std::string& folder,
                                            const StoreKey& key);

}  // namespace noworse
