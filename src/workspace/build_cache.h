#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "base/status.h"
#include "io/descriptor.h"

// Keeps the builds of a few base commits between runs, in the user's cache folder.
namespace noworse {

// One build, which no other process uses or removes while the object lives.
class CachedBuild {
 public:
  // The build of a commit by a recipe, with this machine's compilers. It starts empty if an earlier
  // step on it failed or was killed. Null if there is no cache, or the build is in use.
  static std::unique_ptr<CachedBuild> Open(const std::string& commit,
                                           std::span<const std::string> recipe);
  CachedBuild(const CachedBuild&) = delete;
  CachedBuild& operator=(const CachedBuild&) = delete;
  // Removes builds until the cache is within its bounds.
  ~CachedBuild();

  std::string folder() const;
  bool HasDone(std::string_view step) const;
  // Calls `work` unless the step has been done.
  absl::Status Do(std::string_view step, const std::function<absl::Status()>& work);

 private:
  explicit CachedBuild(std::string entry) : entry_(std::move(entry)) {}

  std::string entry_;
  Descriptor lock_;
  bool is_spoilt_ = false;
};

}  // namespace noworse
