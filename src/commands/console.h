#pragma once

#include <cstddef>
#include <ostream>
#include <string_view>

#include "io/progress.h"

// Where a verb writes.
namespace noworse {

struct Console {
  std::ostream& out;
  std::ostream& err;
  bool colour = false;  // For `out`.
  size_t width = 0;     // Of `out`; 0 when it is no terminal.
  bool err_is_terminal = false;
  bool shared_destination = false;  // `out` and `err` are the same terminal, pipe or file.

  // A line for the user on `out` or `err`, with any users' text in it made inert.
  void Say(std::string_view text) const;
  void Warn(std::string_view text) const;
  Progress ShowProgress(std::string activity) const {
    return {err, err_is_terminal, std::move(activity)};
  }
};

}  // namespace noworse
