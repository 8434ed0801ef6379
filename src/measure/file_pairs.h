#pragma once

#include <memory>

#include "measure/subject.h"
#include "sources/sources.h"

// Pairs of a source whose `run` command writes its files.
namespace noworse {

// `folders` has each side's. The other arguments must outlive the result.
std::unique_ptr<Subject> MakeFilePairs(const Source& source, std::array<std::string, 2> folders,
                                       const InputOptions& input, const MeasureOptions& options);

}  // namespace noworse
