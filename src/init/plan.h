#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "init/survey.h"

// Chooses the sources and packs that `init` writes.
namespace noworse {

// A source to write into the rules file, with what gates it.
struct PlannedSource {
  std::string name;
  std::vector<std::string> files;  // Paths or one glob, from the surveyed folder.
  bool group_by_file = false;
  std::string summary;  // "pmccabe, 120 rows".
  bool is_timed = false;
  std::vector<std::string_view> packs;  // With none, it gets a rule over all its metrics.
  std::set<std::string> excluded;       // Names that have no measurement today.
};

// One source for each format in each folder. Files with nothing to gate are left out.
std::vector<PlannedSource> PlanSources(const std::string& root, const Survey& survey);

}  // namespace noworse
