#pragma once

#include <memory>
#include <string_view>

#include "store/baseline_store.h"

// One source's baselines on a branch, with a file for each commit of the code:
//
//   [FOLDER/]SOURCE@[TESTBED]/COMMIT'S FIRST TWO DIGITS/COMMIT.txt
//
// A commit's baseline is the nearest record at or before it.
namespace noworse {

// `rules_folder` is the rules file's, from the repository's root. The repository is open.
std::unique_ptr<BaselineStore> OpenBranchStore(const Repository& repository, RecordBranch& branch,
                                               std::string_view rules_folder, const StoreKey& key);

}  // namespace noworse
