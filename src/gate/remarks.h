#pragma once

#include <string>
#include <vector>

#include "model/report.h"

// What was noticed while the sides were obtained, for the report to say beside the verdict.
namespace noworse {

struct Remarks {
  std::vector<std::string> errors;
  std::vector<std::string> alerts;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::vector<std::string> checkouts;  // Folders that the reader of a report will not find.

  void Add(const Remarks& more);

  // The text, with the files of the checkouts named as the rules file names them.
  std::string WithoutCheckouts(std::string text) const;
};

// The errors go before the report's own, and the rest after.
void AddRemarks(const Remarks& remarks, Report& report);

}  // namespace noworse
