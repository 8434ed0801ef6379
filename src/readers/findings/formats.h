#pragma once

#include "readers/reader.h"

// The sniffer and the reader of each linter's format. docs/formats/findings.md describes them.
namespace noworse {

Sniffer IsCargoJson, IsCheckstyle, IsGolangciJson, IsDiagnostics, IsEslintJson, IsSarif;
ReadFunction ReadCargoJson, ReadCheckstyle, ReadGolangciJson, ReadDiagnostics, ReadEslintJson,
    ReadSarif;

}  // namespace noworse
