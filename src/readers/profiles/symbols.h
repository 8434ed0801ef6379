#pragma once

#include <string>
#include <string_view>

#include "readers/profiles/demangle.h"

// Gives symbols, objects and threads names that are the same in every build and run.
namespace noworse {

// The name of all code that a profiler could not name. Its variant is the object, if known.
inline constexpr std::string_view kUnknownSymbol = "[unknown]";

// "0x7f3a10" or sixteen bare digits, as perf and callgrind print code that has no symbol.
bool IsRawAddress(std::string_view name);

// A raw address, or a profiler's mark for one.
bool IsUnnamed(std::string_view name);

// The name, demangled and without what changes from build to build or run to run: compiler
// suffixes, hashes, line numbers and JIT tiers.
std::string StableSymbol(std::string_view name, Demangler& demangler);

// The file name of a binary or library, without process ids and build hashes. Empty if unknown.
std::string StableObject(std::string_view path);

// The frame for a process or thread, as tools put it at the root of a stack, without its id.
std::string WithoutTaskId(std::string_view frame);

}  // namespace noworse
