#pragma once

#include "readers/profiles/perf_report/table.h"

// Recovers call paths from the graphs under the rows.
// What a graph shows depends on flags that the report does not state:
//
//                 caller order                               callee order
//   Children      what the symbol calls; beside that, the    all of the symbol's callers
//                 full stacks of its own samples
//   no Children   the full stacks of its own samples         the callers of its own samples
//
// Each rounds its figures and leaves out small branches, and the graphs of different rows overlap.
namespace noworse::perf_report {

// Brings every style of graph to one form, in which a node's weight is its share of the whole, and
// drops the graphs if they cannot be trusted. The other two functions need this and Table::rows.
void NormalizeGraphs(Table& table);

// Fills the profile's tree and callees. Neither depends on the order of the rows.
absl::Status AssembleCallPaths(const Table& table, ProfileBuilder& builder, Profile& profile,
                               int jobs);

// How much of the entry's total its graph shows passing through another entry of the same row, as
// when `f` calls `f.part.0`. Adding the two totals would count that twice.
double SharedWithClones(const Table& table, const Entry& entry);

}  // namespace noworse::perf_report
