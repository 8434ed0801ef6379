#pragma once

#include <span>
#include <string>

#include "config/config.h"
#include "init/plan.h"

// The text of the rules file that `init` writes, and of its .gitattributes.
namespace noworse {

// The entries of a rules file's three lists, indented by two spaces.
struct RulesText {
  std::string sources;
  std::string includes;
  std::string rules;
};
// A pack that `existing` includes for every source is not included again.
RulesText RulesTextFor(std::span<const PlannedSource> sources, const Config& existing);

std::string RulesFileFor(const RulesText& text, bool on_branch);

// Lines for the .gitattributes beside the rules file, which fold in a review the baselines that any
// change rewrites. Empty if there are none.
std::string AttributesFor(std::span<const PlannedSource> sources, const Config& config);

// In quotes, unless YAML reads it as this text without them.
std::string AsYamlText(std::string_view text);

}  // namespace noworse
