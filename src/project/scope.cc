#include "project/scope.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "base/lazy.h"
#include "base/status.h"
#include "base/text.h"
#include "git/path_set.h"
#include "io/files.h"

namespace noworse {
namespace {

// What the commits and edits since `base` can affect.
class ChangeReach {
 public:
  ChangeReach(const Project& project, const std::string& base, std::vector<std::string>& warnings)
      : project_(project),
        config_(project.config()),
        git_((*project.repository().Open())->git()),
        base_(base),
        warnings_(warnings) {}

  bool Affects(const Source& source) {
    const auto [known, is_new] = affected_.try_emplace(&source, true);
    if (!is_new || source.paths.empty()) return known->second;
    const absl::StatusOr<bool> touched = Touches(source);
    if (!touched.ok()) {
      warnings_.push_back(Cat(source.place.Prefix(), "source ", Quoted(source.name),
                              " cannot be skipped: ", Message(touched.status())));
    }
    return known->second = touched.value_or(true);
  }

 private:
  struct Listing {
    std::vector<std::string> tracked;
    std::vector<std::string> changed;
    std::vector<std::string> untracked;
    std::vector<std::string> added;  // The untracked, but for what a build has just written.
  };

  PathGlobs GlobsOf(std::span<const std::string> globs) const {
    return PathSet(git_, config_.folder, globs).globs();
  }

  absl::StatusOr<Listing> List() const {
    Listing listing;
    ASSIGN_OR_RETURN(listing.tracked, git_.TrackedFiles());
    ASSIGN_OR_RETURN(listing.changed, git_.FilesChangedSince(base_));
    ASSIGN_OR_RETURN(listing.untracked, git_.UntrackedFiles());
    std::vector<std::string> outputs;
    for (const Source& each : config_.sources) {
      if (!each.WeighsOwnCode() || !GlobsOf(each.files).CoversAny(listing.tracked))
        outputs.insert(outputs.end(), each.files.begin(), each.files.end());
    }
    const PathGlobs written = GlobsOf(outputs);
    std::ranges::copy_if(listing.untracked, std::back_inserter(listing.added),
                         [&](const std::string& path) { return !written.Covers(path); });
    return listing;
  }

  absl::StatusOr<bool> Touches(const Source& source) const {
    const absl::StatusOr<Listing>& listing = listing_.Get([&] { return List(); });
    RETURN_IF_ERROR(listing.status());
    const PathGlobs paths = GlobsOf(source.paths);
    if (paths.CoversAny(listing->changed) || paths.CoversAny(listing->added)) return true;
    ASSIGN_OR_RETURN(const auto store, project_.StoreOf(source));
    std::vector<std::string> settings = store->paths();
    settings.insert(settings.end(), config_.files.begin(), config_.files.end());
    const PathGlobs gate = PathSet(git_, "", settings).globs();
    if (gate.CoversAny(listing->changed) || gate.CoversAny(listing->untracked)) return true;
    // A misspelt path would skip the source for ever.
    if (const std::string idle = FindIdleGlob(git_, config_.folder, source.paths, listing->tracked);
        !idle.empty())
      return Error("of its `paths`, %s matches no file in git", Quoted(idle));
    return GlobsOf(source.files).CoversAny(listing->changed);
  }

  const Project& project_;
  const Config& config_;
  const Git& git_;
  const std::string& base_;
  std::vector<std::string>& warnings_;
  std::map<const Source*, bool> affected_;
  Lazy<absl::StatusOr<Listing>> listing_;
};

// Where what would land begins; empty if that is unknown. An entry of a merge queue lands with
// those ahead of it.
std::string StartOfChange(const Project& project) {
  const std::optional<BaseCommit>& base = project.base();
  if (!base || base->commit.empty() || base->of_a_tag || base->may_be_late) return "";
  if (base->queued_for.empty()) return base->commit;
  const Clone& clone = **project.repository().Open();
  const absl::StatusOr<std::string> target =
      clone.Resolve(Cat(clone.remote(), "/", base->queued_for));
  return target.ok() ? clone.MergeBase(base->commit, *target).value_or("") : "";
}

SourceScope ScopeOf(const Project& project, const std::vector<const Source*>& sources,
                    bool to_record) {
  if (std::ranges::all_of(sources, [](const Source* each) { return each->paths.empty(); }))
    return {sources};
  const std::string start = StartOfChange(project);
  if (start.empty()) return {sources};
  SourceScope scope;
  ChangeReach reach(project, start, scope.warnings);
  for (const Source* source : sources) {
    const bool is_needed =
        std::ranges::any_of(project.config().WithJoined({source}),
                            [&](const Source* each) { return reach.Affects(*each); }) ||
        (to_record && !source->baselines.branch.empty() && !project.IsRecordedAtBase(*source));
    (is_needed ? scope.needed : scope.skipped).push_back(source);
  }
  return scope;
}

}  // namespace

SourceScope ScopeOfChange(const Project& project, const std::vector<const Source*>& sources) {
  return ScopeOf(project, sources, false);
}

SourceScope ScopeOfRecording(const Project& project, const std::vector<const Source*>& sources) {
  return ScopeOf(project, sources, true);
}

std::string NoteOnSkipped(const SourceScope& scope) {
  if (scope.skipped.empty()) return "";
  std::vector<std::string_view> names;
  names.reserve(scope.skipped.size());
  for (const Source* source : scope.skipped) names.push_back(source->name);
  return Cat("skipped ", Join(names, ", "), ", since the change touches none of ",
             names.size() == 1 ? "its" : "their", " paths");
}

bool HasFilesOfBase(const Project& project, const Source& source) {
  if (!project.base() || project.base()->commit.empty()) return false;
  const Git& git = (*project.repository().Open())->git();
  const PathSet files(git, project.config().folder, source.files);
  return files.HasTrackedFile().value_or(false) && !files.HasUntrackedFile().value_or(true) &&
         !files.Differs(project.base()->commit).value_or(true);
}

absl::StatusOr<std::string> FindOutdating(const Project& project, const Source& source,
                                          const Baseline& baseline, const std::string& range) {
  const size_t dots = range.find("..");
  if (dots == std::string::npos || !project.base())
    return Error("--waived takes FROM..TO, and needs a base; found %s", Quoted(range));
  if (baseline.empty()) return "";
  ASSIGN_OR_RETURN(const Clone* clone, project.repository().Open());
  ASSIGN_OR_RETURN(const std::string from, clone->Resolve(range.substr(0, dots)));
  ASSIGN_OR_RETURN(const std::string to, clone->Resolve(range.substr(dots + 2)));
  if (!source.paths.empty()) {
    ASSIGN_OR_RETURN(
        const bool touches,
        PathSet(clone->git(), project.config().folder, source.paths).Differs(from, to));
    if (!touches) return "";
  }
  ASSIGN_OR_RETURN(const auto store, project.StoreOf(source));
  if (store->in_working_tree()) {
    // One that accepted anything is taken to have accepted all that it meant to.
    const std::vector<std::string> folder = {
        JoinPath(project.config().folder, source.baselines.dir)};
    ASSIGN_OR_RETURN(const bool accepted, PathSet(clone->git(), "", folder).Differs(from, to));
    return accepted ? "" : to;
  }
  ASSIGN_OR_RETURN(const std::string common, clone->MergeBase(baseline.records.back().commit, to));
  return common == to ? "" : to;
}

}  // namespace noworse
