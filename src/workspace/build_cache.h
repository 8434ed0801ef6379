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
  // change to it failed or was killed. Null if there is no cache, or the build is in use.
  static std::unique_ptr<CachedBuild> Open(const std::string& commit,
                                           std::span<const std::string> recipe);
  CachedBuild(const CachedBuild&) = delete;
  CachedBuild& operator=(const CachedBuild&) = delete;
  // Removes builds until the cache is within its bounds.
  ~CachedBuild();

  std::string folder() const;
  // Calls `work`, which changes the folder. If that fails or is killed, the build is not kept.
  absl::Status Change(const std::function<absl::Status()>& work);
  void Clear();

 private:
  explicit CachedBuild(std::string entry) : entry_(std::move(entry)) {}

  std::string entry_;
  Descriptor lock_;
  bool is_spoilt_ = false;
};

}  // namespace noworse
