#pragma once

#include "readers/reader.h"

// The sniffer and the reader of each table format. docs/formats/tables.md describes them.
namespace noworse::tables {

Sniffer IsFunctionTable, IsLizardCsv, IsLizardText, IsPmccabe;
ReadFunction ReadFunctionTable, ReadLizardCsv, ReadLizardText, ReadPmccabe;

Sniffer IsBloatyCsv, IsSizeBerkeley, IsSizeSysv;
ReadFunction ReadBloatyCsv, ReadSizeBerkeley, ReadSizeSysv;

Sniffer IsTable;
ReadFunction ReadTable;

}  // namespace noworse::tables
