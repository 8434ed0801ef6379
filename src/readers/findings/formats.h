#pragma once

#include "readers/reader.h"

// The sniffer and the reader of each linter's format. docs/formats/findings.md describes them.
namespace noworse {

Sniffer IsDiagnostics, IsEslintJson, IsSarif;
ReadFunction ReadDiagnostics, ReadEslintJson, ReadSarif;

}  // namespace noworse
