#pragma once

// A page's data, as JSON that is safe inside a <script> element. page/types.js describes it.
// Figures and sentences are worded here, so that they read as in the other formats.

#include <ostream>

#include "model/report.h"

namespace noworse::html {

void WritePageData(const Report& report, std::ostream& out);
void WritePageData(const HistoryReport& history, std::ostream& out);

}  // namespace noworse::html
