#pragma once

// A profile's symbols as people write them.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace noworse {

// Without ABI tags and a template's return type.
std::string PlainSymbol(std::string_view name);
// A long name without its template arguments, and if need be its parameters: "std::map<…>::find".
std::string BriefName(std::string_view name);
// Both.
inline std::string BriefSymbol(std::string_view name) { return BriefName(PlainSymbol(name)); }

// Whether a runtime starts every process or thread in this frame, so that it says nothing.
bool IsEntryFrame(std::string_view name);
// The call path, root first, from its first frame that is no entry frame.
std::span<const std::string> WithoutEntryFrames(std::span<const std::string> path);

}  // namespace noworse
