#pragma once

#include <string>
#include <vector>

#include "init/survey.h"

// Finds files that hold one measurement in different formats, as a recording and its report do.
namespace noworse {

struct Duplicate {
  std::string path;
  std::string original;  // The file that is gated in its place.
};

// Of the files that hold one measurement, leaves only the one that is best to gate.
std::vector<Duplicate> RemoveDuplicates(std::vector<SurveyedFile>& files);

}  // namespace noworse
