#include "sources/resolve_paths.h"

#include <algorithm>
#include <optional>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "base/text.h"
#include "io/files.h"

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
  std::span<const std::string_view> candidates;

  Rebasing To(std::string_view file) const {
    return {std::string_view(path).substr(0, path.size() - ending.size()),
            file.substr(0, file.size() - ending.size())};
  }
};

std::string_view BaseNameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

class Resolver {
 public:
  Resolver(Run& run, const ProjectFiles& project)
      : run_(run), project_(project), report_(RelativePath(AbsolutePath(run.path), project.root)) {}

  std::map<std::string, std::string, std::less<>> Resolve() && {
    for (RowId row = 0; row < run_.rows.size(); ++row) {
      const std::string_view spelled = run_.rows.file(row);
      if (!resolved_.contains(spelled)) TakePath(spelled);
    }
    std::ranges::sort(queries_, {}, &Query::path);
    FindCandidates();
    for (const Query& query : queries_) Choose(query);
    return std::move(resolved_);
  }

 private:
  // Empty for an absolute path outside the project.
  std::string Inside(const std::string& path) const {
    if (path.starts_with(Cat(project_.root, "/"))) return path.substr(project_.root.size() + 1);
    const std::string real = RelativePath(AbsolutePath(path), project_.root);
    return real.starts_with("..") ? "" : real;
  }

  void TakePath(std::string_view spelled) {
    std::string& resolved = resolved_[std::string(spelled)];
    if (spelled.empty()) return;
    std::string path = resolved = JoinPath("", ReplaceAll(spelled, "\\", "/"));
    for (const std::string& root : run_.roots) {
      if (!root.starts_with('/')) continue;
      const std::string whole = JoinPath(root, resolved);
      if (run_.roots.size() == 1 || project_.Has(Inside(whole))) path = whole;
    }
    if (const std::string inside = path.starts_with('/') ? Inside(path) : ""; !inside.empty()) {
      resolved = inside;
    } else {
      queries_.push_back({spelled, std::move(path)});
    }
  }

  void FindCandidates() {
    absl::flat_hash_set<std::string_view> names;
    for (const Query& query : queries_) names.insert(BaseNameOf(query.path));
    for (const std::string& file : project_.paths) {
      if (!names.contains(BaseNameOf(file))) continue;
      for (std::string_view ending = file; !ending.empty(); ConsumeUntil(ending, '/'))
        by_ending_[ending].push_back(file);
    }
    for (Query& query : queries_) {
      for (query.ending = query.path; !query.ending.empty() && !by_ending_.contains(query.ending);)
        ConsumeUntil(query.ending, '/');
      if (!query.ending.empty()) query.candidates = by_ending_.at(query.ending);
      for (const std::string_view file : query.candidates) ++votes_[query.To(file)];
    }
    const auto most =
        std::ranges::max_element(votes_, {}, [](const auto& vote) { return vote.second; });
    if (most != votes_.end() && most->second > 1) commonest_ = most->first;
  }

  // A system header or a generated file may share its name with a file of the project by chance.
  bool IsBelievable(const Query& query, const Rebasing& rebasing) const {
    if (rebasing.dropped.find_first_not_of("./") == std::string_view::npos) return true;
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

  // Among equals, a tool most likely ran in the nearest folder above its report.
  void Choose(const Query& query) {
    if (query.candidates.empty()) return;
    const auto rank = [&](std::string_view file) {
      const Rebasing rebasing = query.To(file);
      return std::pair(votes_.at(rebasing),
                       report_.starts_with(rebasing.added) ? rebasing.added.size() + 1 : 0);
    };
    const std::string_view best = std::ranges::max(query.candidates, {}, rank);
    if (!IsBelievable(query, query.To(best))) return;
    if (std::ranges::count(query.candidates, rank(best), rank) == 1) {
      resolved_.find(query.spelled)->second = best;
    } else if (!std::exchange(warned_, true)) {
      run_.warnings.push_back(Cat(run_.path, ": ", Quoted(query.spelled),
                                  " could be any of several files; write the report below the "
                                  "folder that its paths start from"));
    }
  }

  Run& run_;
  const ProjectFiles& project_;
  std::string report_;  // From the project's root.
  std::map<std::string, std::string, std::less<>> resolved_;
  std::vector<Query> queries_;
  absl::flat_hash_map<std::string_view, std::vector<std::string_view>> by_ending_;
  std::map<Rebasing, size_t> votes_;
  std::optional<Rebasing> commonest_;
  bool warned_ = false;
};

}  // namespace
}  // namespace resolve_paths

std::map<std::string, std::string, std::less<>> ResolvePaths(Run& run,
                                                             const ProjectFiles& project) {
  return resolve_paths::Resolver(run, project).Resolve();
}

}  // namespace noworse
