#pragma once

#include <cstddef>
#include <string_view>

#include "model/source_lines.h"

// Tells the code that needs no tests. A wrong answer leaves code unchecked, so a folder whose name
// a product may use too, such as "tools", counts only at the top of a package.
namespace noworse {

// A test, or a test's data or helper. The first `from` bytes of the path, a folder, do not count.
bool IsTestCode(const ProjectFiles& project, std::string_view path, size_t from = 0);
// Code that a project does not ship or did not write: examples, build scripts, generated and
// vendored files, and type stubs.
bool IsAuxiliary(const ProjectFiles& project, std::string_view path, size_t from = 0);

}  // namespace noworse
