#include "sources/resolve_paths.h"

#include <algorithm>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/text.h"
#include "io/files.h"
#include "model/names.h"

namespace noworse {
namespace resolve_paths {
namespace {

// Turns a report's path into the project's, by replacing its start. One report has few of these, so
// the one that explains most of its paths is the likeliest.
struct Rebasing {
  std::string_view dropped;
  std::string_view added;

  auto operator<=>(const Rebasing&) const = default;
};

struct Query {
  std::string_view spelled;
  std::string path;
  std::string_view ending;  // The longest that a file of the project has too.
  std::vector<std::string_view> candidates;
  std::string_view chosen;

  Rebasing To(std::string_view file) const {
    return {std::string_view(path).substr(0, path.size() - ending.size()),
            file.substr(0, file.size() - ending.size())};
  }
};

std::string_view BaseNameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

class Resolver {
 public:
  Resolver(Run& run, PathIndex& index)
      : run_(run),
        index_(index),
        project_(index.project()),
        report_(RelativePath(AbsolutePath(run.path), project_.root)) {}

  std::map<std::string, std::string, std::less<>> Resolve() && {
    for (RowId row = 0; row < run_.rows.size(); ++row) {
      const std::string_view spelled = run_.rows.file(row);
      if (!resolved_.contains(spelled)) TakePath(spelled);
    }
    std::ranges::sort(queries_, {}, &Query::path);
    TakeExactPaths();
    CountVotes();
    for (Query& query : queries_) Choose(query);
    TakeChoices();
    return std::move(resolved_);
  }

 private:
  // Empty for an absolute path outside the project.
  std::string Inside(const std::string& path) const {
    if (path.starts_with(Cat(project_.root, "/"))) return path.substr(project_.root.size() + 1);
    const std::string real = RelativePath(AbsolutePath(path), project_.root);
    return real.starts_with("..") ? "" : real;
  }

  // Of the folders that the report says its paths start from, the one that fits best.
  std::string FromOwnRoots(const std::string& path) {
    std::string best = path;
    size_t longest = 0;
    for (const std::string& root : run_.roots) {
      std::string whole = JoinPath(ReplaceAll(root, "\\", "/"), path);
      if (run_.roots.size() == 1 && root.starts_with('/')) return whole;
      if (project_.Exists(whole.starts_with('/') ? Inside(whole) : whole)) return whole;
      std::string_view ending = whole;
      index_.FindByEnding(ending);
      if (ending.size() <= std::max(longest, path.size())) continue;
      longest = ending.size();
      best = std::move(whole);
    }
    return best;
  }

  void TakePath(std::string_view spelled) {
    std::string& resolved = resolved_[std::string(spelled)];
    if (spelled.empty()) return;
    resolved = JoinPath("", ReplaceAll(spelled, "\\", "/"));
    std::string path = FromOwnRoots(resolved);
    if (const std::string inside = path.starts_with('/') ? Inside(path) : ""; !inside.empty()) {
      taken_.insert(resolved = inside);
    } else {
      queries_.push_back({spelled, std::move(path)});
    }
  }

  // Coverage lists all its files, so one folder that explains them all says where its tool ran.
  bool IsAllInAnotherFolder() {
    if (!run_.HasKind(Kind::kCoverage)) return false;
    CountVotes();
    return std::ranges::any_of(votes_,
                               [&](const auto& vote) { return vote.second == queries_.size(); });
  }

  // A tool runs in some folder above its report: in the one from which most of its paths name a
  // file, and among equals in the nearest.
  void TakeExactPaths() {
    std::vector<std::string> best;
    size_t most = 0;
    for (std::string folder = report_.starts_with("..") ? "/" : report_; !folder.empty();) {
      folder = folder == "/" ? "" : FolderOf(folder);
      std::vector<std::string> paths;
      for (const Query& query : queries_) {
        std::string path = query.path.starts_with('/') ? ""
                           : folder.empty()            ? query.path
                                                       : JoinPath(folder, query.path);
        paths.push_back(project_.Exists(path) ? std::move(path) : "");
      }
      const size_t found = paths.size() - std::ranges::count(paths, "");
      if (found > most) std::tie(best, most) = std::pair(std::move(paths), found);
    }
    if (most == 0 || (most < queries_.size() && IsAllInAnotherFolder())) return;
    std::vector<Query> rest;
    for (size_t i = 0; i < queries_.size(); ++i) {
      if (best[i].empty()) rest.push_back({queries_[i].spelled, queries_[i].path});
      if (!best[i].empty()) taken_.insert(resolved_.find(queries_[i].spelled)->second = best[i]);
    }
    queries_ = std::move(rest);
  }

  void CountVotes() {
    votes_.clear();
    for (Query& query : queries_) {
      query.ending = query.path;
      query.candidates = index_.FindByEnding(query.ending);
      for (const std::string_view file : query.candidates) ++votes_[query.To(file)];
    }
    const auto most =
        std::ranges::max_element(votes_, {}, [](const auto& vote) { return vote.second; });
    commonest_ =
        most != votes_.end() && most->second > 1 ? std::optional(most->first) : std::nullopt;
  }

  // A system header or a generated file may share its name with a file of the project by chance.
  bool IsBelievable(const Query& query, const Rebasing& rebasing) const {
    if (rebasing.dropped.find_first_not_of("./") == std::string_view::npos) return true;
    // JaCoCo has only the project's own files, and a package need not be its folder.
    if (run_.format == "jacoco") return true;
    const size_t votes = votes_.at(rebasing);
    if (votes == 1 && commonest_ && query.path.starts_with(commonest_->dropped)) return false;
    if (!rebasing.added.empty() && query.path.starts_with('/') && PathExists(query.path))
      return false;
    const auto first =
        std::ranges::lower_bound(queries_, rebasing.dropped, {},
                                 [](const Query& each) { return std::string_view(each.path); });
    const auto last = std::partition_point(first, queries_.end(), [&](const Query& each) {
      return each.path.starts_with(rebasing.dropped);
    });
    return 2 * votes > static_cast<size_t>(last - first);
  }

  // JaCoCo names a module as its folder is named. Among equals, a tool most likely ran in the
  // nearest folder above its report.
  void Choose(Query& query) {
    if (query.candidates.empty()) return;
    const auto rank = [&](std::string_view file) {
      const Rebasing rebasing = query.To(file);
      const std::string_view module = rebasing.dropped.substr(0, rebasing.dropped.find('/') + 1);
      const bool is_in_module =
          run_.format == "jacoco" && Contains(Cat("/", rebasing.added), Cat("/", module));
      return std::tuple(is_in_module, votes_.at(rebasing),
                        report_.starts_with(rebasing.added) ? rebasing.added.size() + 1 : 0);
    };
    const std::string_view best = std::ranges::max(query.candidates, {}, rank);
    if (!IsBelievable(query, query.To(best))) return;
    if (std::ranges::count(query.candidates, rank(best), rank) == 1) {
      query.chosen = best;
    } else if (!std::exchange(warned_, true)) {
      run_.warnings.push_back(Cat(run_.path, ": ", Quoted(query.spelled),
                                  " could be any of several files; write the report below the "
                                  "folder that its paths start from"));
    }
  }

  // A file goes to the path that has most in common with it, unless another has as much.
  void TakeChoices() {
    struct Claim {
      const Query* query = nullptr;
      bool is_contested = false;
    };
    // A log may spell one file from several folders, as "../a.h" and "a.h".
    const auto is_respelt = [&](const Query& query) {
      return !run_.HasKind(Kind::kCoverage) &&
             query.To(query.chosen).dropped.find_first_not_of("./") == std::string_view::npos;
    };
    absl::flat_hash_map<std::string_view, Claim> claims;
    for (const Query& query : queries_) {
      if (query.chosen.empty() || is_respelt(query)) continue;
      Claim& claim = claims[query.chosen];
      if (claim.query == nullptr || query.ending.size() > claim.query->ending.size())
        claim = {&query};
      claim.is_contested |=
          query.ending.size() == claim.query->ending.size() && query.path != claim.query->path;
    }
    for (const Query& query : queries_) {
      if (query.chosen.empty()) continue;
      const Claim& claim = claims[query.chosen];
      if (is_respelt(query) || (!taken_.contains(query.chosen) && !claim.is_contested &&
                                claim.query->path == query.path))
        resolved_.find(query.spelled)->second = query.chosen;
    }
  }

  Run& run_;
  PathIndex& index_;
  const ProjectFiles& project_;
  std::string report_;  // From the project's root.
  std::map<std::string, std::string, std::less<>> resolved_;
  std::vector<Query> queries_;
  Names taken_;  // The files that some path names exactly.
  std::map<Rebasing, size_t> votes_;
  std::optional<Rebasing> commonest_;
  bool warned_ = false;
};

}  // namespace
}  // namespace resolve_paths

std::vector<std::string_view> PathIndex::FindByEnding(std::string_view& ending) {
  if (!std::exchange(is_listed_, true)) {
    for (const std::string& file : project_.paths)
      unindexed_[resolve_paths::BaseNameOf(file)].push_back(file);
  }
  if (auto namesakes = unindexed_.extract(resolve_paths::BaseNameOf(ending))) {
    for (const std::string_view file : namesakes.mapped()) {
      for (std::string_view each = file; !each.empty(); ConsumeUntil(each, '/'))
        by_ending_[each].push_back(file);
    }
  }
  while (!ending.empty() && !by_ending_.contains(ending)) ConsumeUntil(ending, '/');
  return ending.empty() ? std::vector<std::string_view>() : by_ending_.at(ending);
}

std::map<std::string, std::string, std::less<>> ResolvePaths(Run& run, PathIndex& index) {
  return resolve_paths::Resolver(run, index).Resolve();
}

}  // namespace noworse
