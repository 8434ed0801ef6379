#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "harness/harness.h"
#include "model/run.h"

// Looks through a project for files that are worth gating.
namespace noworse {

struct SurveyedFile {
  std::string path;  // From the surveyed folder.
  RunPtr run;
  std::set<std::string> unmeasured;  // Names of rows that failed, or whose value is no number.
};

// An executable of a benchmark harness.
struct SurveyedProgram {
  std::string path;
  const HarnessType* harness = nullptr;
};

// What a project's folder holds.
struct Survey {
  std::vector<SurveyedFile> files;  // Of measurements, by path.
  std::vector<SurveyedProgram> programs;
  std::vector<std::string> bundles;  // Globs for what a bundler built.
  std::vector<std::string> tables;   // Readable, but with no sign that they hold measurements.
  std::vector<std::string> errors;   // Of files that look like measurements, and could not be read.
  std::set<std::string_view> languages;  // "C++", "Go".
  bool in_git = false;
  bool cut_short = false;  // There were too many files to look at them all.
};

// Looks through `root` and the folders in it, whatever git ignores, but not through other people's
// code, test data or baselines.
Survey SurveyProject(const std::string& root);

// Commands that produce a file worth gating in such a project, each with a comment.
std::vector<std::string_view> SuggestCommands(const std::set<std::string_view>& languages);

}  // namespace noworse
