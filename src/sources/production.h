#pragma once

#include <absl/time/clock.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/config.h"
#include "io/files.h"
#include "sources/full_build.h"
#include "sources/receipt.h"
#include "sources/working_tree.h"
#include "workspace/workspace.h"

// Watches a source's files while its commands run, to learn which they write, and leaves a receipt.
namespace noworse {

// All in the rules that decides what the source's files hold, as one text.
std::string RecipeOf(const Config& config, const Source& source);

// The arguments must outlive the object. Its receipt says "running" until it goes.
class Production {
 public:
  Production(const Config& config, const Source& source, const Workspace& workspace);
  Production(const Production&) = delete;
  Production& operator=(const Production&) = delete;
  ~Production();

  // To be called before the command that writes the files. For `run`, it deletes those that `run`
  // wrote before. Other untracked files get an old date for a while, so that a build renews them.
  void Begin();
  // To be called after that command. Returns the files that are to be read.
  std::vector<std::string> Collect();
  bool wrote_any() const;
  // Says that the files of the last Collect() are whole.
  void Approve() { receipt_.state = Receipt::State::kFinished; }

 private:
  bool IsTracked(const std::string& path) const;
  void Record(const std::string& path, Receipt::Role role);
  void RestoreDates();
  TreeState TreeThatWasMeasured() const;

  const Source& source_;
  const std::string& folder_;
  bool is_working_tree_;
  bool has_begun_ = false;
  int64_t started_ = absl::GetCurrentTimeNanos();
  WorkingTree before_;
  Receipt receipt_;
  std::map<std::string, Stamp> at_start_;   // The files as the command found them.
  std::map<std::string, Stamp> backdated_;  // With their true dates.
  std::optional<FullBuild> full_build_;
};

}  // namespace noworse
