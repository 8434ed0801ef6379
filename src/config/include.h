#pragma once

#include <span>
#include <vector>

#include "base/embedded.h"
#include "config/config.h"
#include "config/mapping.h"

// Reads `include`, and applies its settings to the rules that it brings in.
namespace noworse {

// The files of rules/, compiled in.
std::span<const EmbeddedFile> EmbeddedPacks();

inline std::string_view PackName(const EmbeddedFile& pack) {
  return pack.name.substr(0, pack.name.rfind('.'));
}

// Applies an include's `match`, `exclude`, `severity` and `overrides` to the rules that it brought.
void TailorIncluded(Mapping& include, std::vector<Rule>& rules);

// Fails unless the pattern matches the id of one of the rules. The error has no place.
absl::Status CheckNamesARule(const Pattern& pattern, std::span<const Rule> rules);

}  // namespace noworse
