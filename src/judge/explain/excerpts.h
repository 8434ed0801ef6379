#pragma once

#include <span>
#include <string>
#include <vector>

#include "judge/explain/charges.h"
#include "judge/explain/source_files.h"
#include "model/report.h"

// Quotes the source lines that bear on a finding.
namespace noworse {

// Empty if the line is not at hand. A very long one is cut.
std::string TextOfLine(const SourceFiles& files, const std::string& file, uint32_t line);

// The lines of these functions that cost something, with what they cost before.
std::vector<Excerpt> ExcerptsOf(std::span<const Charge> charges, const SourceFiles& files);

// The lines of the locations, whose files are named from `root`. It stops at about `most_lines`.
std::vector<Excerpt> ExcerptsOf(std::span<const Location> locations, const std::string& root,
                                const SourceFiles& files, size_t most_lines);

}  // namespace noworse
