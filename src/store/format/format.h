#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "io/input.h"
#include "model/history.h"

// The text of a baseline, which docs/baselines.md specifies. Every later release must read what any
// earlier one wrote.
namespace noworse {

inline constexpr std::string_view kBaselineMagic = "noworse baseline ";
// Format 2 adds breakdowns and coverage, and format 3 the fingerprints of findings and of covered
// lines. A record is written in the earliest that can hold it.
inline constexpr int kBaselineVersion = 3;
inline constexpr std::array<std::string_view, 5> kStoredKinds = {"code", "benchmark", "profile",
                                                                 "coverage", "finding"};

// The text of the record's runs, and of whether it was accepted, in pieces to be put end to end.
// Equal measurements give equal bytes. A value that has a flaw is stored as NaN, and a benchmark
// that has one is stored without values.
absl::StatusOr<std::vector<std::string>> WriteRecord(const Record& record, int jobs);

// A file that is damaged gives DataLoss, and one in a later format Unimplemented, with `file:line`.
absl::StatusOr<Record> ReadRecord(Input& input);

}  // namespace noworse
