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

Sniffer IsNm;
ReadFunction ReadNm;

// Whether the text holds a delimited table whose header says which column has the names.
Sniffer HasHeadingOfNames;

}  // namespace noworse::tables
