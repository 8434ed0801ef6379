#pragma once

#include <functional>
#include <span>
#include <vector>

#include "instrument/ledger.h"
#include "io/job.h"
#include "model/breakdown.h"

// Finds the project's lines that allocate.
namespace noworse {

// The ledger's samples that are `wanted`, or all if that is null. It takes addr2line, and
// without that the sites have no frames.
std::vector<AllocationSite> SitesIn(const ledger::Ledger& ledger,
                                    const std::function<bool(const ledger::Sample&)>& wanted,
                                    Deadline deadline);

// A share of an iteration's allocations or bytes, rounded to two decimals. A large part of a whole
// number is whole too, because the runtime's own allocations blur the shares.
double PartOf(double total, double share);

// Gives each site's `amount` to its innermost line outside the libraries, so that `push_back` does
// not hide its caller. The costs are scaled to add up to `total`. An amount may be negative.
std::vector<FunctionCost> CostsOf(std::span<const AllocationSite> sites,
                                  double AllocationSite::* amount, double total);

// The bytes that the sites account for. A line whose amount is negative counts as none.
double BytesAt(std::span<const AllocationSite> sites);

}  // namespace noworse
