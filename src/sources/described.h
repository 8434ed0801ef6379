#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/lazy.h"
#include "config/config.h"
#include "io/path_glob.h"
#include "model/names.h"
#include "model/run.h"
#include "sources/working_tree.h"

// The files of a project that a source's results describe: an edit to one makes them stale.
namespace noworse {

// The arguments must outlive the object.
class DescribedFiles {
 public:
  // Without `paths`, results that name their files describe only those and their like, unless
  // `whole_project` is set. `outputs` are no input of any source.
  DescribedFiles(const Config& config, const Source& source, std::span<const RunPtr> runs,
                 const WorkingTree& tree, const PathGlobs& outputs, bool whole_project);

  // The rules, the baselines and the files that sources' commands or other tools write.
  static PathGlobs OutputsOf(const Config& config, const WorkingTree& tree);

  // `path` is as in WorkingTree.
  bool Has(const std::string& path) const;
  // Whether the source's `paths` say what it describes.
  bool is_explicit() const { return !source_.paths.empty(); }

  // Whether they also pick a part of the project. In that part even a log may be meant.
  bool is_narrowed() const;
  bool is_linted() const { return !runs_.empty() && runs_[0]->HasKind(Kind::kFinding); }
  // Whether the results are about source code, and so not about a program that a build left behind.
  bool is_of_lines() const {
    return is_linted() || (!runs_.empty() && runs_[0]->HasKind(Kind::kCoverage));
  }

 private:
  struct Named {
    Names files;
    Names extensions;        // Empty if only the files themselves count.
    Names tested_languages;  // Coverage describes the tests too, though it does not name them.
    std::string folder;      // It holds all the files.
    std::optional<std::string> package;  // The nearest folder with a manifest, from there up.
  };
  Named FindNamed() const;
  bool IsSettings(const std::string& path, const Named& named) const;
  bool IsLikeNamed(const std::string& path, const Named& named) const;
  bool HasSoundPaths() const;

  const Config& config_;
  const Source& source_;
  std::span<const RunPtr> runs_;
  const WorkingTree& tree_;
  const PathGlobs& outputs_;
  bool whole_project_;
  PathGlobs own_files_;
  PathGlobs paths_;
  std::string project_;  // The folder from which the source's commands can be expected to read.
  Lazy<Named> named_;
  Lazy<bool> has_sound_paths_;
};

}  // namespace noworse
