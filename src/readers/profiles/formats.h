#pragma once

#include "readers/reader.h"

// The sniffer and the reader of each profile format. docs/formats/profiles.md describes them.
namespace noworse {

Sniffer IsPerfData, IsPerfReport, IsPerfScript;
ReadFunction ReadPerfData, ReadPerfReport, ReadPerfScript;

Sniffer IsCallgrind, IsCpuProfile, IsFolded, IsPprof;
ReadFunction ReadCallgrind, ReadCpuProfile, ReadFolded, ReadPprof;

}  // namespace noworse
