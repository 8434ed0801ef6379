#pragma once

#include <string>
#include <vector>

#include "init/plan.h"

// Applies the files in src/init/recipes to a project, to get the sources that noworse can make.
namespace noworse {

// A tool that the project could have gated.
struct Suggestion {
  std::string title;
  std::string takes;
  std::string command;
};

struct RecipePlan {
  std::vector<PlannedSource> sources;
  std::vector<Suggestion> suggestions;
};

// Looks at the packages in `root` and below. The sources' paths start from `rules_folder`.
RecipePlan PlanRecipes(const std::string& root, const std::string& rules_folder);

}  // namespace noworse
