#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/job.h"

// A command line that is to be measured, and what kind of program it starts.
namespace noworse {

class Program {
 public:
  // A line that needs no shell is run without one, so that only the program is measured.
  Program(std::string line, std::string folder, std::vector<std::string> environment = {});

  const std::string& line() const { return line_; }
  const std::string& folder() const { return folder_; }
  // Empty for a line that needs a shell.
  const std::string& executable() const { return executable_; }

  // The job that runs the line, with more arguments at its end.
  Job With(const std::vector<std::string>& more) const;

  // Whether the line starts an ELF executable that holds the text.
  bool Holds(std::string_view text) const;

 private:
  std::string line_;
  std::string folder_;
  std::string executable_;
  std::vector<std::string> words_;
  std::vector<std::string> environment_;
};

}  // namespace noworse
