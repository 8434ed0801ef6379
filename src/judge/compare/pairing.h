#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/run.h"

// Pairs the rows of two runs, following moves and renames.
namespace noworse {

// Which row of the baseline each current row continues.
struct Pairing {
  std::vector<RowId> baseline_of;  // By current row; kNoRow for one that was added.
  std::vector<RowId> removed;      // Rows of the baseline that nothing continues.
  std::vector<RowId> renamed;      // Current rows that continue one of another identity, in order.
  // Rows that may have been renamed, as (baseline row, current row). They stay unpaired, since
  // their values do not show that the two names are the same thing.
  std::vector<std::pair<RowId, RowId>> suggested;
};

struct PairingOptions {
  std::span<const std::pair<std::string, std::string>> rename;
  const Renames* renamed_files = nullptr;
  bool partial = false;  // A missing row may just not have been measured, so it did not move.
  int jobs = 1;
  const Share* share = nullptr;  // The baseline's rows that are another job's are left out.
};

// Pairs by identity, then by `rename`, then files by all but their content hash, then by name where
// that is unique (a move), then as a rename where the evidence is unambiguous. Coverage moves
// only with a file that git has seen renamed.
Pairing PairRows(const Run& baseline, const Run& current, const PairingOptions& options);

}  // namespace noworse
