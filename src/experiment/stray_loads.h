#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "config/config.h"
#include "workspace/workspace.h"

// Notices that the base's side loads a script of the current side, by whatever path leads there.
namespace noworse {

// It watches only the scripts that differ between the sides, since no other can hide a regression.
class StrayLoads {
 public:
  StrayLoads(const Source& source, const Workspace& base, const Workspace& current);

  bool is_idle() const { return scripts_.empty(); }
  bool HasLanguage(std::string_view language) const;

  // Calls `run_base` while nothing else of noworse runs. An editor may open a file too, so a load
  // is an error only if a second call shows one again.
  absl::Status Check(const std::function<void()>& run_base) const;

 private:
  // The script that was opened during the call, or nothing.
  std::string OpenedBy(const std::function<void()>& run) const;

  const Source& source_;
  std::vector<std::string> scripts_;  // Absolute.
};

}  // namespace noworse
