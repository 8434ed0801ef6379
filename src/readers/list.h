#pragma once

#include <span>

#include "readers/reader.h"

// The table of input formats.
namespace noworse {

// Every format that content tells, in the order in which they are tried.
std::span<const Reader> Readers();

// Those that find their lines among any others, and so come last: compilers' messages and tables.
inline std::span<const Reader> LooseReaders() { return Readers().last(2); }

// The last resort, which reads any table.
inline const Reader& AnyTableReader() { return Readers().back(); }

// Whether two formats are outputs of the same tool.
bool AreOfOneTool(const Reader& a, const Reader& b);

}  // namespace noworse
