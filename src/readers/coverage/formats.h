#pragma once

#include "readers/reader.h"

// The sniffer and the reader of each coverage format. docs/formats/coverage.md describes them.
namespace noworse {

Sniffer IsCobertura, IsGoCover, IsJacoco, IsLcov;
ReadFunction ReadCobertura, ReadGoCover, ReadJacoco, ReadLcov;

}  // namespace noworse
