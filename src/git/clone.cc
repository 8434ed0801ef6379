#include "git/clone.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "git/surroundings.h"
#include "io/shell.h"

namespace noworse {
namespace {

// Commits by which a shallow clone is deepened, one step after another.
constexpr std::array kDeepeningSteps = {32, 128, 512, 4096};

// Adds the tags in lines of "ID refs/tags/NAME". An annotated one is followed by "ID …NAME^{}".
void AddTags(std::string_view listing, const std::string& glob,
             std::map<std::string, std::string>& tags) {
  while (!listing.empty()) {
    const std::string_view id = ConsumeWord(listing);
    std::string_view name = ConsumeWord(listing);
    ConsumeSuffix(name, "^{}");
    if (!ConsumePrefix(name, "refs/tags/")) continue;
    const std::string tag(name);
    if (fnmatch(glob.c_str(), tag.c_str(), 0) == 0) tags[std::string(id)] = tag;
  }
}

}  // namespace

Clone::Clone(const Git& git, std::string remote)
    : git_(git),
      remote_(std::move(remote)),
      has_remote_(IsRefName(remote_) && git.Run({"config", Cat("remote.", remote_, ".url")}).ok()),
      network_(git) {}

std::string Clone::TrackingRef(std::string_view branch) const {
  return Cat("refs/remotes/", remote_, "/", branch);
}

// NotFound if the remote lacks the ref.
absl::Status Clone::Fetch(std::vector<std::string> what, std::string_view blobs) const {
  if (!has_remote_) return absl::NotFoundError(Cat("there is no remote called ", Quoted(remote_)));
  what.insert(what.begin(), {"fetch", "--no-tags", "--no-prune", "--no-write-fetch-head",
                             "--no-auto-gc", "--no-recurse-submodules", "--refmap=", remote_});
  // A remote that is told of our commits takes it that we have their blobs.
  ASSIGN_OR_RETURN(
      const Ended fetched,
      network_.Try(std::move(what), blobs, blobs.empty() ? "" : "fetch.negotiationAlgorithm=noop"));
  if (fetched.status == 0) return absl::OkStatus();
  return {Contains(fetched.err, "couldn't find remote ref") ? absl::StatusCode::kNotFound
                                                            : absl::StatusCode::kUnavailable,
          GitComplaint(fetched)};
}

absl::StatusOr<std::string> Clone::FetchBranch(const std::string& branch,
                                               const Git::Lock& /*held*/) const {
  // A job may fetch with its credentials first, and then run the sources' commands without them.
  if (!GetEnvironment("NOWORSE_FETCHED").empty()) return git_.FindCommit(TrackingRef(branch));
  const std::string tracking = TrackingRef(branch);
  std::vector<std::string> what = {Cat("+refs/heads/", branch, ":", tracking)};
  // Later fetches join up with the first, so that merge bases on the branch can be found.
  if (!git_.ShallowCommits().empty() && git_.FindCommit(tracking).empty()) {
    what.emplace_back("--depth=1");
  }
  const absl::Status fetched = Fetch(std::move(what));
  if (absl::IsNotFound(fetched)) return "";
  RETURN_IF_ERROR(fetched);
  return git_.FindCommit(tracking);
}

absl::Status Clone::FetchBlobs(const std::vector<std::string>& ids) const {
  const bool is_partial = is_partial_.Get([&] {
    return has_remote_ &&
           git_.Run({"config", "--type=bool", Cat("remote.", remote_, ".promisor")}).value_or("") ==
               "true";
  });
  if (!is_partial || ids.empty()) return absl::OkStatus();
  const Git::Lock lock(git_);
  const absl::Status fetched = Fetch({"--filter=blob:none", "--stdin"}, Cat(Join(ids, "\n"), "\n"));
  return fetched.ok()
             ? fetched
             : Error("cannot fetch the baselines into this partial clone (%s)", Message(fetched));
}

// A runner that keeps its workspace keeps the tracking refs of earlier jobs, and a stale one gives
// an older base. A full clone that cannot fetch is taken to come from a checkout of all branches.
absl::Status Clone::Refresh(std::string_view name) const {
  if (!IsInJobWorkspace(git_.root()) || !has_remote_ || !IsRefName(name)) return absl::OkStatus();
  if (!ConsumePrefix(name, TrackingRef(""))) ConsumePrefix(name, Cat(remote_, "/"));
  if (name == "HEAD" || git_.FindCommit(TrackingRef(name)).empty()) return absl::OkStatus();
  const Git::Lock lock(git_);
  const absl::Status fetched = FetchBranch(std::string(name), lock).status();
  if (fetched.ok() || git_.ShallowCommits().empty()) return absl::OkStatus();
  return Error("%s/%s may be left from an earlier job, and fetching it failed (%s)", remote_, name,
               Message(fetched));
}

// Nothing if neither side has the name.
absl::StatusOr<std::string> Clone::FindOrFetch(const std::string& name) const {
  if (std::string commit = git_.FindCommit(name); !commit.empty() || !IsRefName(name))
    return commit;
  const Git::Lock lock(git_);
  std::string_view bare = name;
  const bool is_tag = ConsumePrefix(bare, "refs/tags/");
  if (!is_tag && !IsObjectId(name)) {
    if (!ConsumePrefix(bare, "refs/heads/") && !ConsumePrefix(bare, TrackingRef(""))) {
      ConsumePrefix(bare, Cat(remote_, "/"));
    }
    std::string commit = git_.FindCommit(TrackingRef(bare));
    if (commit.empty()) {
      ASSIGN_OR_RETURN(commit, FetchBranch(std::string(bare), lock));
    }
    if (!commit.empty()) return commit;
  }
  const std::string ref = IsObjectId(name) ? name : Cat("refs/tags/", bare);
  std::vector<std::string> what = {IsObjectId(name) ? ref : Cat(ref, ":", ref)};
  if (!git_.ShallowCommits().empty()) what.emplace_back("--depth=1");
  if (const absl::Status fetched = Fetch(std::move(what)); !absl::IsNotFound(fetched)) {
    RETURN_IF_ERROR(fetched);
  }
  return git_.FindCommit(ref);
}

absl::StatusOr<std::string> Clone::Resolve(const std::string& revision) const {
  RETURN_IF_ERROR(Refresh(revision.substr(0, revision.find_first_of("~^"))));
  if (std::string commit = git_.FindCommit(revision); !commit.empty()) return commit;
  const std::string name = revision.substr(0, revision.find_first_of("~^"));
  const absl::StatusOr<std::string> start = FindOrFetch(name);
  if (!start.ok()) {
    std::string_view bare = name;
    ConsumePrefix(bare, Cat(remote_, "/"));
    return Error("%s is not in this clone, and fetching it failed (%s); run `git fetch %s %s`",
                 Quoted(name), Message(start.status()), remote_,
                 IsObjectId(name) ? name : Cat(bare, ":", TrackingRef(bare)));
  }
  for (size_t step = 0; !start->empty(); ++step) {
    std::string commit = git_.FindCommit(Cat(*start, revision.substr(name.size())));
    if (!commit.empty()) return commit;
    ASSIGN_OR_RETURN(const std::vector<std::string> cut, CutCommits({*start}));
    if (cut.empty()) break;
    if (const absl::Status deepened = Deepen(cut, step); !deepened.ok()) {
      return TooShallow(Quoted(revision), deepened);
    }
  }
  return absl::NotFoundError(Cat(Quoted(revision), " names no commit here",
                                 has_remote_ ? Cat(" or on ", remote_) : "",
                                 "; give a branch, a tag or a commit's id"));
}

// The commits among the revisions, as `git rev-list` takes them, whose parents the clone lacks.
absl::StatusOr<std::vector<std::string>> Clone::CutCommits(
    std::vector<std::string> revisions) const {
  std::vector<std::string> cut = git_.ShallowCommits();
  if (cut.empty()) return cut;
  revisions.insert(revisions.begin(), {"rev-list", "--max-parents=0"});
  ASSIGN_OR_RETURN(const std::string roots, git_.Run(std::move(revisions)));
  std::erase_if(cut, [&](const std::string& commit) {
    return !Contains(roots, commit) ||
           git_.Parents(commit).value_or(std::vector<std::string>()).empty();
  });
  return cut;
}

absl::Status Clone::Deepen(const std::vector<std::string>& cut, size_t step) const {
  if (step == kDeepeningSteps.size()) return Error("it is too far back to fetch in passing");
  std::vector<std::string> what = cut;
  what.push_back(absl::StrFormat("--deepen=%d", kDeepeningSteps[step]));
  const Git::Lock lock(git_);
  return Fetch(std::move(what));
}

absl::Status Clone::TooShallow(std::string_view goal, const absl::Status& cause) const {
  return Error(
      "this clone is too shallow to find %s (%s); run `git fetch --unshallow %s`, or give "
      "actions/checkout `fetch-depth: 0`",
      goal, Message(cause), remote_);
}

absl::StatusOr<std::string> Clone::MergeBase(const std::string& a, const std::string& b) const {
  for (size_t step = 0;; ++step) {
    // A nearer common ancestor may hide behind a cut that is not below the one found.
    std::string base = git_.FindMergeBase(a, b);
    if (base == a || base == b) return base;
    std::vector<std::string> above = {a, b};
    if (!base.empty()) above.push_back(Cat("^", base));
    ASSIGN_OR_RETURN(const std::vector<std::string> cut, CutCommits(std::move(above)));
    const absl::Status deepened = cut.empty() ? absl::OkStatus() : Deepen(cut, step);
    if (!cut.empty() && deepened.ok()) continue;
    if (!base.empty()) return base;
    const std::string both = Cat(ShortId(a), " and ", ShortId(b));
    return cut.empty() ? Error("%s have no common ancestor; name another base", both)
                       : TooShallow(Cat("the merge base of ", both), deepened);
  }
}

std::string Clone::DefaultBranch() const {
  if (has_remote_) {
    const std::string known =
        git_.Run({"symbolic-ref", "--quiet", TrackingRef("HEAD")}).value_or("");
    if (std::string_view name = known; ConsumePrefix(name, TrackingRef(""))) {
      return std::string(name);
    }
    const std::string told = network_.Run({"ls-remote", "--symref", remote_, "HEAD"}).value_or("");
    if (std::string_view name = told; ConsumePrefix(name, "ref: refs/heads/")) {
      return std::string(ConsumeWord(name));
    }
  }
  for (const char* usual : {"main", "master", "trunk"}) {
    if (!FindOrFetch(Cat("refs/heads/", usual)).value_or("").empty()) return usual;
  }
  return "";
}

absl::StatusOr<std::map<std::string, std::string>> Clone::Tags(const std::string& glob,
                                                               bool ask_remote) const {
  std::map<std::string, std::string> tags;
  ASSIGN_OR_RETURN(const Ended local, git_.Try({"show-ref", "--tags", "--dereference"}));
  if (local.status > 1) return Error("git show-ref failed: %s", GitComplaint(local));
  AddTags(local.out, glob, tags);
  if (!ask_remote || !has_remote_) return tags;
  const absl::StatusOr<std::string> remote = network_.Run({"ls-remote", "--tags", remote_});
  if (!remote.ok()) {
    return Error("cannot list the tags of %s (%s); see that `git fetch --tags %s` works", remote_,
                 Message(remote.status()), remote_);
  }
  AddTags(*remote, glob, tags);
  return tags;
}

// Most searches end near their start, so the history is listed in ever longer stretches.
absl::StatusOr<std::vector<Clone::Ancestor>> Clone::Walk(const Search& search,
                                                         size_t& walked) const {
  std::vector<Ancestor> found;
  walked = 0;
  for (size_t stretch = 256;; stretch *= 16) {
    ASSIGN_OR_RETURN(const std::string listing,
                     git_.Run({"rev-list", search.first_parents ? "--first-parent" : "--date-order",
                               absl::StrFormat("--skip=%d", walked),
                               absl::StrFormat("--max-count=%d", stretch), search.from}));
    const std::vector<std::string_view> commits = Words(listing);
    for (const std::string_view commit : commits) {
      if (search.wanted(commit)) found.push_back({std::string(commit), static_cast<int>(walked)});
      ++walked;
      if (found.size() >= search.count) return found;
    }
    if (commits.size() < stretch) return found;
  }
}

absl::StatusOr<std::vector<Clone::Ancestor>> Clone::FindAncestors(const Search& search) const {
  // Once one is found, more are worth a fetch only if they are likely to be near.
  constexpr size_t kCommitsPerFind = 4;
  for (size_t step = 0;; ++step) {
    size_t walked = 0;
    ASSIGN_OR_RETURN(std::vector<Ancestor> found, Walk(search, walked));
    if (found.size() >= search.count) return found;
    if (!found.empty() && walked / kCommitsPerFind >= search.count) return found;
    std::vector<std::string> line = {search.from};
    if (search.first_parents) line.emplace_back("--first-parent");
    ASSIGN_OR_RETURN(const std::vector<std::string> cut, CutCommits(std::move(line)));
    if (cut.empty()) return found;
    const absl::Status deepened = Deepen(cut, step);
    if (deepened.ok()) continue;
    if (!found.empty()) return found;
    return TooShallow(Cat("a baseline at or before ", ShortId(search.from)), deepened);
  }
}

}  // namespace noworse
