#pragma once

#include <vector>

#include "model/rows.h"

namespace noworse {

// The rows by group, then name, then variant, byte by byte.
std::vector<RowId> SortedRows(const Rows& rows, int jobs);

}  // namespace noworse
