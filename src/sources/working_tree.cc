#include "sources/working_tree.h"

#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/text.h"
#include "git/path_set.h"
#include "io/files.h"
#include "model/file_roles.h"
#include "model/report.h"
#include "sources/project_files.h"

namespace noworse {
namespace {

constexpr int64_t kNanosecondsInASecond = 1'000'000'000;

std::string IdOfStamp(const std::string& path) {
  const std::optional<Stamp> stamp = StampOf(path);
  return stamp ? absl::StrCat(stamp->modified, "/", stamp->bytes) : "";
}

// A clean submodule has the id that its parent's commits give it.
std::string IdOfSubmodule(const std::string& folder) {
  if (!PathExists(JoinPath(folder, ".git"))) return "";
  const WorkingTree inner(WorkingTree::GitOf(folder), folder);
  std::string id = inner.state().commit;
  for (const auto& [path, edit] : inner.state().edits) {
    if (inner.Tracks(path)) id += Cat(" ", path, "=", edit);
  }
  return id;
}

// The ids are those that a commit of the files would give them.
std::map<std::string, std::string> IdsOf(const Git& git, const std::vector<std::string>& paths) {
  std::map<std::string, std::string> ids;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    const std::string place = JoinPath(git.root(), path);
    std::error_code no_link;
    if (const std::string target = std::filesystem::read_symlink(place, no_link); !no_link) {
      ids[path] = git.Run({"hash-object", "--stdin"}, target).value_or("");
    } else {
      ids[path] = IsFolder(place) ? IdOfSubmodule(place) : IdOfStamp(place);
      if (StampOf(place) && !Contains(path, "\n") && !path.starts_with('"')) files.push_back(path);
    }
  }
  if (files.empty()) return ids;
  const std::string hashes =
      git.Run({"hash-object", "--stdin-paths"}, Cat(Join(files, "\n"), "\n")).value_or("");
  const std::vector<std::string_view> words = Words(hashes);
  for (size_t i = 0; i < std::min(files.size(), words.size()); ++i) ids[files[i]] = words[i];
  return ids;
}

using IdPairs = std::map<std::string, std::pair<std::string, std::string>>;

// The files that differ between two commits, with their ids in each.
absl::StatusOr<IdPairs> DiffCommits(const Git& git, const std::string& from,
                                    const std::string& to) {
  const auto tree = [&](const std::string& commit) {
    return commit.empty() ? git.Run({"hash-object", "-t", "tree", "/dev/null"}).value_or("")
                          : commit;
  };
  ASSIGN_OR_RETURN(const std::string listing,
                   git.Run({"diff-tree", "-r", "-z", "--no-renames", tree(from), tree(to), "--"}));
  const auto unless_null = [](std::string_view id) {
    return std::string(id.find_first_not_of('0') == std::string_view::npos ? "" : id);
  };
  IdPairs ids;
  for (std::string_view rest = listing; !rest.empty();) {
    const std::vector<std::string_view> words = Words(ConsumeUntil(rest, '\0'));
    ids[std::string(ConsumeUntil(rest, '\0'))] = {unless_null(words.at(2)),
                                                  unless_null(words.at(3))};
  }
  return ids;
}

}  // namespace

std::optional<Git> WorkingTree::GitOf(const std::string& folder) {
  absl::StatusOr<Git> git = Git::Open(folder);
  return git.ok() ? std::optional(*std::move(git)) : std::nullopt;
}

WorkingTree::WorkingTree(std::optional<Git> git, const std::string& folder)
    : git_(std::move(git)), root_(git_ ? git_->root() : AbsolutePath(folder)) {
  git_ ? ScanRepository() : ScanFolder();
}

void WorkingTree::ScanRepository() {
  const std::vector<std::string> none;
  state_.commit = git_->FindCommit("HEAD");
  std::vector<std::string> edited =
      state_.commit.empty() ? tracked() : git_->FilesChangedSince(state_.commit).value_or(none);
  std::ranges::move(git_->UnwatchedFiles().value_or(none), std::back_inserter(edited));
  last_checkout_ = StampOf(JoinPath(git_->own_folder(), "logs/HEAD"));
  // Packages that were installed into the tree are no part of it, even if git is not told so.
  std::vector<std::string> untracked = git_->UntrackedFiles().value_or(none);
  PathGlobs installed;
  installed.Add("**/node_modules");
  for (const std::string& path : untracked) {
    if (path.ends_with("/pyvenv.cfg")) installed.Add(FolderOf(path));
  }
  for (std::string& path : untracked) {
    if (!installed.Covers(path)) (IsCode(path) ? edited : others_).push_back(std::move(path));
  }
  state_.edits = IdsOf(*git_, edited);
}

void WorkingTree::ScanFolder() {
  const std::shared_ptr<const ProjectFiles> files = ListFolder(root_);
  for (const std::string& path : files->paths) {
    if (IsCode(path)) state_.edits[path] = IdOfStamp(JoinPath(root_, path));
    if (!IsCode(path)) others_.push_back(path);
  }
  std::ranges::sort(others_);
}

const std::vector<std::string>& WorkingTree::tracked() const {
  return tracked_.Get([&] {
    const std::vector<std::string> none;
    return git_ ? git_->TrackedFiles().value_or(none) : none;
  });
}

bool WorkingTree::Tracks(const std::string& path) const {
  return std::ranges::binary_search(tracked(), path);
}

absl::StatusOr<std::vector<Difference>> WorkingTree::DifferencesFrom(const TreeState& then) const {
  IdPairs ids;
  if (then.commit != state_.commit) {
    if (!git_) return Error("there is no repository");
    ASSIGN_OR_RETURN(ids, DiffCommits(*git_, then.commit, state_.commit));
  }
  // An edit differs from what both commits have, whatever that is.
  const std::pair<std::string, std::string> committed = {"committed", "committed"};
  for (const auto& [path, id] : then.edits)
    ids.try_emplace(path, committed).first->second.first = id;
  for (const auto& [path, id] : state_.edits)
    ids.try_emplace(path, committed).first->second.second = id;
  std::vector<Difference> differences;
  for (const auto& [path, id] : ids) {
    // A file that was staged and then unstaged has only left the state.
    if (id.first == id.second || std::ranges::binary_search(others_, path)) continue;
    const bool is_new_here = id.first == committed.first && !IsCode(path) &&
                             (state_.commit.empty() ||
                              !git_->Run({"cat-file", "-e", Cat(state_.commit, ":", path)}).ok());
    differences.push_back({path, (id.first.empty() && !IsCode(path)) || is_new_here});
  }
  return differences;
}

std::vector<std::string> WorkingTree::HeadsAt(int64_t time) const {
  if (state_.commit.empty()) return {};
  // The log has whole seconds. For a commit that was made just before, its own file tells the
  // order.
  const std::string log =
      git_->Run({"log", "-g", "-20", "--no-show-signature", "--format=%H %gs"}).value_or("");
  for (std::string_view entry : Split(log, '\n')) {
    const std::string commit(ConsumeUntil(entry, ' '));
    if (!entry.starts_with("commit")) continue;
    const int64_t made = StampOf(git_->LooseObjectPath(commit)).value_or(Stamp()).modified;
    if (made <= time && made > time - 2 * kNanosecondsInASecond) return {commit};
  }
  std::vector<std::string> commits;
  for (const int64_t second : {time / kNanosecondsInASecond - 1, time / kNanosecondsInASecond}) {
    const absl::StatusOr<Ended> found =
        git_->Try({"rev-parse", "--verify", absl::StrCat("HEAD@{@", second, " +0000}")});
    if (!found.ok() || found->status != 0 || !found->err.empty()) break;
    AddOnce(commits, std::string(Trim(found->out)));
  }
  return commits;
}

// A folder gets a new date when an entry comes or goes. If no entry is as new, one went.
int64_t WorkingTree::ChangedAt(const std::string& path) const {
  if (PathExists(Locate(path))) return StampOf(Locate(path)).value_or(Stamp()).modified;
  std::string folder = FolderOf(path);
  while (!folder.empty() && !IsFolder(JoinPath(root_, folder))) folder = FolderOf(folder);
  std::error_code error;
  const std::filesystem::path place = JoinPath(root_, folder);
  const auto changed = std::filesystem::last_write_time(place, error);
  for (const auto& entry : std::filesystem::directory_iterator(place, error)) {
    if (entry.path().filename() != ".git" && entry.last_write_time(error) >= changed) return 0;
  }
  return ArrivalOf(place);
}

std::string WorkingTree::CommitBefore(int64_t time) const {
  if (state_.commit.empty()) return "";
  return git_
      ->Run({"rev-list", "-1", "--first-parent",
             absl::StrCat("--min-age=", time / kNanosecondsInASecond - 1), state_.commit})
      .value_or("");
}

// The log has whole seconds, so the second itself counts as since.
bool WorkingTree::HasCheckedOutSince(int64_t time) const {
  static const RE2 kEntry(R"(HEAD@\{(\d+)\} (.*))", RE2::Latin1);
  const std::string log =
      git_->Run({"log", "-g", "-100", "--no-show-signature", "--date=unix", "--format=%gd %gs"})
          .value_or("");
  for (const std::string_view entry : Split(log, '\n')) {
    int64_t second = 0;
    std::string action;
    if (!RE2::FullMatch(entry, kEntry, &second, &action) || second < time / kNanosecondsInASecond)
      break;
    if (!action.starts_with("commit") && action != "reset: moving to HEAD") return true;
  }
  return false;
}

bool WorkingTree::WasJustCommitted() const {
  return git_ && git_->Run({"log", "-g", "-1", "--no-show-signature", "--format=%gs"})
                     .value_or("")
                     .starts_with("commit");
}

std::optional<std::string> WorkingTree::PathOf(const std::string& path) const {
  if (git_) return git_->PathInRepository(path);
  std::string inside = RelativePath(AbsolutePath(path), root_);
  if (inside == ".." || inside.starts_with("../")) return std::nullopt;
  return inside == "." ? "" : inside;
}

std::string WorkingTree::Locate(const std::string& path) const {
  return RelativePath(JoinPath(root_, path), "");
}

PathGlobs WorkingTree::GlobsOf(const std::string& folder,
                               std::span<const std::string> globs) const {
  if (git_) return PathSet(*git_, folder, globs).globs();
  PathGlobs set;
  for (std::string_view glob : globs) {
    const bool excludes = ConsumePrefix(glob, "!");
    if (const std::optional<std::string> path = PathOf(JoinPath(folder, glob)))
      set.Add(*path, excludes);
  }
  return set;
}

}  // namespace noworse
