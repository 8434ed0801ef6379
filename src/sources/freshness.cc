#include "sources/freshness.h"

#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <iterator>

#include "base/text.h"
#include "io/files.h"
#include "model/file_roles.h"
#include "model/report.h"
#include "sources/production.h"

namespace noworse {
namespace {

int64_t ModifiedAt(const std::string& path) { return StampOf(path).value_or(Stamp()).modified; }

bool IsCompiled(const std::string& path) {
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == "\177ELF";
}

// A build rewrites only what has changed, so its newest file tells when it ran. Each report must be
// fresh by itself.
const std::string& DecidingFile(const Source& source, const std::vector<std::string>& files) {
  return source.WeighsFiles() ? *std::ranges::max_element(files, {}, ModifiedAt)
                              : *std::ranges::min_element(files, {}, ModifiedAt);
}

// Where it is noted that another tool's files were fresh, so that new dates alone do not undo that.
std::string SightingPath(const Git& git, const Config& config, const Source& source) {
  const size_t rules = std::hash<std::string>()(AbsolutePath(config.path));
  return absl::StrCat(git.own_folder(), "/noworse/seen/", source.name, "-", absl::Hex(rules));
}

}  // namespace

const WorkingTree& Freshness::tree() const {
  return *tree_.Get([&] {
    const absl::StatusOr<const Clone*> clone = setting_.repository.Open();
    return std::make_unique<const WorkingTree>(
        clone.ok() ? std::optional((*clone)->git()) : std::nullopt, setting_.config.folder);
  });
}

std::string Freshness::BaseCommitId() const {
  if (setting_.base) return setting_.base->commit;
  return setting_.repository.DefaultBase().value_or(BaseCommit{tree().state().commit}).commit;
}

// A date in the future comes from another clock, and tells nothing.
bool Freshness::IsNewer(const std::string& path, int64_t time) const {
  const int64_t modified = tree().ChangedAt(path);
  return modified > time && modified < absl::GetCurrentTimeNanos() + kOneBatch;
}

// For a new file that is no code. Committing it does not change the answer.
bool Freshness::IsNewInput(const std::string& path, int64_t time,
                           const DescribedFiles& described) const {
  return (described.is_narrowed() || !LooksLikeOutput(path)) && described.Has(path) &&
         IsNewer(path, time) && !(described.is_of_lines() && IsCompiled(tree().Locate(path)));
}

// A described file that has changed since the receipt, or an empty text. Unset if git cannot tell.
std::optional<std::string> Freshness::FindEdit(const Receipt& receipt,
                                               const DescribedFiles& described) const {
  const absl::StatusOr<std::vector<Difference>> differences = tree().DifferencesFrom(receipt.tree);
  if (!differences.ok()) return std::nullopt;
  for (const auto& [path, may_be_older] : *differences) {
    if (may_be_older ? IsNewInput(path, receipt.time, described) : described.Has(path))
      return tree().Locate(path);
  }
  const bool sees_others = described.is_explicit() || !receipt.recipe.empty();
  for (const std::string& path : tree().others()) {
    if ((sees_others || MayHoldSettings(path)) && IsNewInput(path, receipt.time, described))
      return tree().Locate(path);
  }
  return FindOtherMode(receipt, described);
}

// Only a linter cares whether a file is executable.
std::string Freshness::FindOtherMode(const Receipt& receipt,
                                     const DescribedFiles& described) const {
  const std::string& commit =
      receipt.tree.commit.empty() ? tree().state().commit : receipt.tree.commit;
  if (!described.is_linted() || commit.empty()) return "";
  for (const std::string& path :
       tree().git()->FilesWithOtherMode(commit).value_or(std::vector<std::string>())) {
    if (IsCode(path) && described.Has(path) && ArrivalOf(tree().Locate(path)) > receipt.time)
      return tree().Locate(path);
  }
  return "";
}

std::string Freshness::ByReceipt(const Source& source, const Receipt& receipt,
                                 const std::string& file, const DescribedFiles& described) const {
  if (receipt.state != Receipt::State::kFinished)
    return Cat("the command that writes ", file, " did not finish");
  const Source* own =
      setting_.own_config != nullptr ? setting_.own_config->FindSource(source.name) : nullptr;
  if (receipt.recipe != RecipeOf(setting_.config, source) &&
      (own == nullptr || receipt.recipe != RecipeOf(*setting_.own_config, *own)))
    return Cat(file, " was made by other commands or instruments than the rules have now");
  const std::optional<std::string> edit = FindEdit(receipt, described);
  if (!edit) return ByDate(file, described);
  return edit->empty() ? "" : Cat(*edit, " has changed since ", file, " was made");
}

// A checkout gives new dates to files that are as they were, so only those count whose content is
// not what HEAD had then. A file that was downloaded with its date knows another clone's HEAD. If
// git has checked nothing out since, the change's committed files count too, because the tool may
// have seen an edit that was then undone.
std::vector<std::string> Freshness::CommitsAt(int64_t written, bool is_in_place) const {
  std::vector<std::string> commits =
      is_in_place ? tree().HeadsAt(written) : std::vector<std::string>();
  if (!commits.empty() && !tree().HasCheckedOutSince(written)) AddOnce(commits, BaseCommitId());
  if (commits.empty()) commits = {tree().CommitBefore(written)};
  if (commits[0].empty() && !tree().state().commit.empty()) commits[0] = BaseCommitId();
  return commits;
}

// Says how the file changed after `time`, to read before the name of a report. A file that is moved
// into place keeps its date.
std::string_view Freshness::HowChanged(const std::string& path, int64_t time,
                                       bool trusts_arrival) const {
  const std::string place = tree().Locate(path);
  if (IsNewer(path, time)) return PathExists(place) ? " is newer than " : " was deleted after ";
  const bool is_moved = ArrivalOf(place) > time + kOneBatch && ModifiedAt(place) <= time;
  return trusts_arrival && is_moved ? " was put there after " : "";
}

std::string Freshness::ByDate(const std::string& file, const DescribedFiles& described) const {
  const int64_t written = ModifiedAt(file);
  const bool is_in_place = ArrivalOf(file) < written + kOneBatch;
  const std::vector<std::string> commits = CommitsAt(written, is_in_place);
  std::vector<Difference> changed;
  for (const std::string& commit : commits)
    std::ranges::move(tree().DifferencesFrom({commit}).value_or(std::vector<Difference>()),
                      std::back_inserter(changed));
  for (const std::string& path : tree().others()) {
    if (described.is_explicit() || MayHoldSettings(path)) changed.push_back({path, true});
  }
  const int64_t limit = written + (commits[0].empty() ? kOneBatch : 0);
  for (const auto& [path, is_new] : changed) {
    const std::string_view how = HowChanged(path, limit, is_in_place);
    if (!how.empty() && (is_new ? IsNewInput(path, limit, described) : described.Has(path)))
      return Cat(tree().Locate(path), how, file);
  }
  return "";
}

std::string Freshness::OfUntracked(const Source& source, const std::vector<std::string>& files,
                                   const DescribedFiles& described) const {
  if (files.empty()) return "";
  const std::string& file = DecidingFile(source, files);
  if (!tree().git()) return ByDate(file, described);
  const std::string& folder = setting_.config.folder;
  const std::string path = SightingPath(*tree().git(), setting_.config, source);
  if (const std::optional<Receipt> seen = ReadReceipt(path);
      seen && seen->Find(folder, file) != nullptr) {
    if (const std::optional<std::string> edit = FindEdit(*seen, described))
      return edit->empty() ? "" : Cat(*edit, " has changed since ", file, " was written");
  }
  std::string why = ByDate(file, described);
  if (why.empty()) {
    WriteReceipt(path,
                 {.state = Receipt::State::kFinished,
                  .time = absl::GetCurrentTimeNanos(),
                  .tree = tree().state(),
                  .files = {{RelativePath(file, folder), {StampOf(file).value_or(Stamp())}}}});
  }
  return why;
}

// A tool may have written just what was committed. Only the dates show that, and they can be
// trusted unless a checkout set them.
std::string Freshness::OfCommitted(const Source& source, const std::vector<std::string>& files,
                                   const DescribedFiles& described) const {
  if (files.empty() || source.WeighsFiles()) return "";
  const std::vector<Difference>& change = change_.Get(
      [&] { return tree().DifferencesFrom({BaseCommitId()}).value_or(std::vector<Difference>()); });
  const auto is_touched = [&](const std::string& file) {
    return std::ranges::binary_search(change, tree().PathOf(file).value_or(""), {},
                                      &Difference::path);
  };
  if (std::ranges::any_of(files, is_touched)) return "";
  const std::string& file = DecidingFile(source, files);
  const int64_t written = ModifiedAt(file);
  const auto follows = [&](const std::string& path) {
    const int64_t edited = ModifiedAt(tree().Locate(path));
    const int64_t indexed = ModifiedAt(JoinPath(tree().git()->own_folder(), "index"));
    if (written <= edited) return false;
    return written > indexed ||
           (edited > 0 && (written > edited + kOneBatch || tree().state().edits.contains(path) ||
                           tree().WasJustCommitted()));
  };
  for (const Difference& each : change) {
    if (described.Has(each.path) && !follows(each.path))
      return Cat("the change edits ", tree().Locate(each.path), ", but ", file,
                 " is still what the base committed");
  }
  return "";
}

namespace {

struct FilesByOrigin {
  std::vector<std::string> own;  // Those that the receipt has.
  std::vector<std::string> committed;
  std::vector<std::string> untracked;
};

FilesByOrigin SortByOrigin(const std::vector<std::string>& paths,
                           const std::optional<Receipt>& receipt, const std::string& folder,
                           const WorkingTree& tree) {
  FilesByOrigin files;
  for (const std::string& path : paths) {
    if (!StampOf(path)) continue;
    if (receipt && receipt->Find(folder, path) != nullptr) {
      files.own.push_back(path);
    } else if (tree.Tracks(tree.PathOf(path).value_or(""))) {
      files.committed.push_back(path);
    } else {
      files.untracked.push_back(path);
    }
  }
  return files;
}

}  // namespace

std::string Freshness::WhyStale(const Source& source, const std::optional<Receipt>& receipt,
                                const std::vector<std::string>& paths, std::span<const RunPtr> runs,
                                bool strictly) const {
  const Config& config = setting_.config;
  if (receipt && receipt->state == Receipt::State::kRunning)
    return "its command is still running, or was killed";
  const auto [own, committed, untracked] = SortByOrigin(paths, receipt, config.folder, tree());
  if (own.size() + committed.size() + untracked.size() == 0) return "";
  const PathGlobs& outputs =
      outputs_.Get([&] { return DescribedFiles::OutputsOf(config, tree()); });
  // Another tool's build has taken over where it has rewritten any of the files that are weighed.
  const bool is_rebuilt = source.WeighsFiles() && !untracked.empty();
  if (strictly && receipt && !receipt->files.empty() && !untracked.empty() &&
      source.CanBeMeasured())
    return Cat(untracked[0], " is not what noworse made");
  std::string why =
      own.empty() || is_rebuilt
          ? ""
          : ByReceipt(source, *receipt, own[0], {config, source, runs, tree(), outputs, true});
  const DescribedFiles described(config, source, runs, tree(), outputs, strictly);
  if (why.empty()) why = OfUntracked(source, untracked, described);
  return why.empty() ? OfCommitted(source, committed, described) : why;
}

}  // namespace noworse
