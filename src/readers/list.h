#pragma once

#include <span>

#include "readers/reader.h"

// The table of input formats.
namespace noworse {

// Every format, in the order in which they are tried.
std::span<const Reader> Readers();

// Those of benchmark tools, which come first.
std::span<const Reader> BenchmarkReaders();

// Whether two formats are outputs of the same tool.
bool AreOfOneTool(const Reader& a, const Reader& b);

// The last resort, which reads any table.
inline const Reader& AnyTableReader() { return Readers().back(); }

}  // namespace noworse
