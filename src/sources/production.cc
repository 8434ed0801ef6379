#include "sources/production.h"

#include <absl/strings/str_join.h>
#include <absl/time/clock.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/text.h"
#include "model/file_roles.h"
#include "sources/options.h"
#include "sources/sources.h"

namespace noworse {

std::string RecipeOf(const Config& config, const Source& source) {
  std::vector<std::string> parts = {source.setup,
                                    source.run,
                                    absl::StrJoin(source.exit_codes, ","),
                                    source.measure.command,
                                    source.measure.harness,
                                    source.measure.prepare};
  if (source.measure.command.empty()) return Join(parts, "\n");
  const InstrumentChoice choice = InstrumentsFor(source, config.rules, {});
  if (choice.times) parts.emplace_back(TheClock().name());
  for (const Count& count : choice.counts) parts.emplace_back(count.instrument->name());
  return Join(parts, "\n");
}

Production::Production(const Config& config, const Source& source, const Workspace& workspace)
    : source_(source),
      folder_(workspace.folder()),
      is_working_tree_(workspace.commit().empty()),
      before_(WorkingTree::GitOf(folder_), folder_),
      receipt_(ReadReceipt(ReceiptPath(folder_, source)).value_or(Receipt())) {
  receipt_.state = Receipt::State::kRunning;
  receipt_.recipe = RecipeOf(config, source);
  if (IsFolder(JoinPath(folder_, "."))) WriteReceipt(ReceiptPath(folder_, source), receipt_);
}

// Whatever a command that did not finish has left is marked as its own, so that it is refused.
Production::~Production() {
  full_build_.reset();
  if (!IsFolder(JoinPath(folder_, "."))) return;
  if (receipt_.state != Receipt::State::kFinished) {
    receipt_.state = Receipt::State::kFailed;
    for (const std::string& path : FilesOf(source_, folder_)) {
      const auto found = at_start_.find(path);
      const bool is_written =
          has_begun_ && (found == at_start_.end() || found->second != StampOf(path));
      if (is_written || receipt_.Find(folder_, path) == nullptr)
        Record(path, is_written ? Receipt::Role::kMade : Receipt::Role::kKept);
    }
  }
  receipt_.time = absl::GetCurrentTimeNanos();
  if (is_working_tree_) receipt_.tree = TreeThatWasMeasured();
  RestoreDates();
  WriteReceipt(ReceiptPath(folder_, source_), receipt_);
}

bool Production::IsTracked(const std::string& path) const {
  return before_.Tracks(before_.PathOf(path).value_or(""));
}

void Production::Record(const std::string& path, Receipt::Role role) {
  const auto old = backdated_.find(path);
  const bool is_unwritten = old != backdated_.end() && at_start_.at(path) == StampOf(path);
  if (const std::optional<Stamp> stamp = is_unwritten ? old->second : StampOf(path))
    receipt_.files[RelativePath(path, folder_)] = {*stamp, role};
}

void Production::RestoreDates() {
  for (const auto& [path, stamp] : backdated_) {
    if (at_start_.at(path) == StampOf(path)) SetModified(path, stamp.modified);
  }
  backdated_.clear();
}

namespace {

// A folder that git ignores is missing from a new checkout, and a shell does not create it.
void CreateOutputFolders(const Source& source, const std::string& folder) {
  if (source.run.empty() || source.WeighsFiles() || Contains(source.run, "mkdir") ||
      !IsFolder(JoinPath(folder, ".")))
    return;
  for (const std::string& pattern : source.files) {
    std::error_code ignored;
    if (pattern.find_first_of("*?[!") == std::string::npos)
      std::filesystem::create_directories(JoinPath(folder, FolderOf(pattern)), ignored);
  }
}

}  // namespace

void Production::Begin() {
  // It is in 1982, which a zip file can hold.
  constexpr int64_t kLongAgo = 400'000'000'000'000'000;
  has_begun_ = true;
  receipt_.state = Receipt::State::kRunning;
  at_start_.clear();
  if (LogsABuild(source_)) full_build_.emplace(before_);
  CreateOutputFolders(source_, folder_);
  for (const std::string& path : FilesOf(source_, folder_)) {
    const Receipt::File* known = receipt_.Find(folder_, path);
    const bool is_own = known != nullptr && known->role == Receipt::Role::kMade;
    const std::optional<Stamp> stamp = StampOf(path);
    if (!stamp) continue;
    if (std::error_code ignored; is_own && !source_.run.empty() && !IsTracked(path)) {
      std::filesystem::remove(path, ignored);
    } else if (!is_own && !IsTracked(path)) {
      backdated_[path] = *stamp;
      SetModified(path, kLongAgo);
    }
    if (const std::optional<Stamp> now = StampOf(path)) at_start_[path] = *now;
  }
}

std::vector<std::string> Production::Collect() {
  using enum Receipt::Role;
  full_build_.reset();
  const Receipt earlier = receipt_;
  receipt_.files.clear();
  std::vector<std::string> paths;
  for (const std::string& path : FilesOf(source_, folder_)) {
    const auto found = at_start_.find(path);
    const Receipt::File* known = earlier.Find(folder_, path);
    // A `setup` builds only what is out of date, and another tool may write the files after it.
    const bool is_current = source_.run.empty() && known != nullptr && known->role == kMade;
    if (found == at_start_.end() || found->second != StampOf(path) || is_current) {
      Record(path, kMade);
    } else if (source_.WeighsFiles() || (!source_.run.empty() && IsTracked(path))) {
      Record(path, kKept);
    } else if (!source_.run.empty()) {
      Record(path, kLeftOut);
      continue;
    }
    paths.push_back(path);
  }
  RestoreDates();
  return paths;
}

bool Production::wrote_any() const {
  return std::ranges::any_of(
      receipt_.files, [](const auto& file) { return file.second.role == Receipt::Role::kMade; });
}

// Commands may write lock files and the like, so the tree counts as they left it. Tracked code that
// changed meanwhile was more likely edited, and so was not measured.
TreeState Production::TreeThatWasMeasured() const {
  constexpr std::string_view kEditedMeanwhile = "edited meanwhile";
  const WorkingTree after(before_.git(), folder_);
  TreeState state =
      after.state().commit != before_.state().commit ? before_.state() : after.state();
  // A stash and its pop leave the content as it was, but the command may have seen other content.
  if (after.last_checkout() != before_.last_checkout()) {
    for (const std::string& path : before_.tracked()) {
      if (IsCode(path) && StampOf(before_.Locate(path)).value_or(Stamp()).modified > started_)
        state.edits[path] = kEditedMeanwhile;
    }
  }
  for (const Difference& each :
       after.DifferencesFrom(before_.state()).value_or(std::vector<Difference>())) {
    if (IsCode(each.path) && before_.Tracks(each.path)) state.edits[each.path] = kEditedMeanwhile;
  }
  return state;
}

}  // namespace noworse
