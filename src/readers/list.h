#pragma once

#include <span>

#include "readers/reader.h"

// The table of input formats.
namespace noworse {

// Every format, in the order in which they are tried.
std::span<const Reader> Readers();

// Those of benchmark tools, which come first.
std::span<const Reader> BenchmarkReaders();

// The last resort, which reads any table.
inline const Reader& AnyTableReader() { return Readers().back(); }

}  // namespace noworse
