#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "init/survey.h"

// Chooses the sources and packs that `init` writes.
namespace noworse {

// A file of a source with `group_by: file`.
struct PlannedGroup {
  std::string path;
  bool has_inner_groups = false;  // Its rows name their own source files.
};

// How noworse makes a source's files.
struct PlannedRecipe {
  std::string setup;
  std::string run;
  std::string measure;
  std::vector<std::string> exit_codes;
  std::vector<std::string> paths;
  // Patterns over the files that the pack is to judge, or to leave out.
  std::vector<std::string> match;
  std::vector<std::string> exclude;
  bool writes_elsewhere = false;  // To a .noworse/ that is not the rules file's.
  // What a workflow needs first: a step in YAML, Debian's packages, and commands.
  std::string step;
  std::vector<std::string> apt;
  std::vector<std::string> installs;
};

// A source to write into the rules file, with what gates it.
struct PlannedSource {
  std::string name;
  std::string service;  // In a repository of several, the folder of the one that it measures.
  std::vector<std::string> files;    // Paths or one glob, from the surveyed folder.
  bool is_program = false;           // Its one file is for `measure`.
  std::vector<PlannedGroup> groups;  // Empty without `group_by: file`.
  std::string format;                // Where content does not tell, or may not one day.
  std::string summary;               // "pmccabe, 120 rows".
  bool is_timed = false;
  bool is_exact_profile = false;
  bool is_harness_profile = false;
  bool has_functions = false;
  bool has_halstead_effort = false;
  bool is_test_durations = false;
  bool has_symbols = false;
  bool may_have_archives = false;
  bool lacks_git = false;
  // The metrics that would be gated in a direction that is only assumed, each with that direction.
  std::map<std::string, Better> assumed;
  std::vector<std::string_view> packs;  // With none, it gets a rule over all its metrics.
  std::set<std::string> excluded;       // Names that have no measurement today.
  std::optional<PlannedRecipe> recipe;

  bool is_measured() const { return is_program || (recipe && !recipe->measure.empty()); }
};

// One source for each format in each folder, with the profiles of benchmark harnesses apart. Files
// with nothing to gate are left out. A benchmark program is a source too, unless the project has
// results of its harness, which may be that program's. Each is named after its kind alone.
std::vector<PlannedSource> PlanSources(const std::string& root, const Survey& survey);

}  // namespace noworse
