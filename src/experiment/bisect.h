#pragma once

#include <string>

#include "experiment/against_base.h"

// Finds the first commit that fails against a good one.
namespace noworse {

struct BisectRequest {
  std::string good;
  std::string bad = "HEAD";
  GateOptions gate;
  MeasureOptions measuring;  // The budget is for each commit.
  ExplainOptions explaining;
};

// The report of that commit, or of `bad` if it does not fail. The rules are the working tree's.
absl::StatusOr<Report> Bisect(BisectRequest request, Progress& progress);

}  // namespace noworse
