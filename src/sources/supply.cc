#include "sources/supply.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"
#include "io/files.h"
#include "sources/make.h"
#include "sources/receipt.h"

namespace noworse {
namespace {

// A file that the command wrote with the others, and that is gone. Another tool that has rewritten
// any of them has the right to delete some.
std::string FindLostFile(const Receipt& receipt, const std::string& folder,
                         const std::vector<std::string>& paths) {
  const auto is_own = [&](const std::string& path) {
    return receipt.Find(folder, path) != nullptr;
  };
  if (receipt.state != Receipt::State::kFinished || !std::ranges::all_of(paths, is_own)) return "";
  for (const auto& [name, file] : receipt.files) {
    if (file.role == Receipt::Role::kMade && !PathExists(JoinPath(folder, name)))
      return JoinPath(folder, name);
  }
  return "";
}

}  // namespace

Supply::Supply(const Setting& setting, InputOptions input)
    : setting_(setting),
      input_(std::move(input)),
      freshness_(std::make_unique<Freshness>(setting)) {}

absl::StatusOr<std::vector<RunPtr>> Supply::ReadFresh(const Source& source, bool strictly,
                                                      Progress* progress) const {
  const std::string& folder = setting_.config.folder;
  const std::string place = ReceiptPath(folder, source);
  std::optional<Receipt> receipt = source.HasCommand() ? ReadReceipt(place) : std::nullopt;
  if (receipt) receipt->FollowCopies(place, folder);
  std::vector<std::string> paths = FilesOf(source, folder);
  std::erase_if(paths, [&](const std::string& path) {
    const Receipt::File* known = receipt ? receipt->Find(folder, path) : nullptr;
    return known != nullptr && known->role == Receipt::Role::kLeftOut;
  });
  ASSIGN_OR_RETURN(std::vector<RunPtr> runs,
                   ReadFiles(source, folder, paths, input_, progress, *listing_));
  if (input_.assume_fresh) return runs;
  const std::string lost = receipt && !input_.partial ? FindLostFile(*receipt, folder, paths) : "";
  const std::string why = lost.empty()
                              ? freshness_->WhyStale(source, receipt, paths, runs, strictly)
                              : Cat(lost, " was made with its other files, and is gone");
  if (why.empty()) return runs;
  return Error(
      "%ssource %s is stale: %s; %s, or pass --assume-fresh to judge the files as they are",
      source.place.Prefix(), Quoted(source.name), why,
      source.CanBeMeasured() ? "add --measure, run `noworse measure`"
                             : "run the tool that writes it again");
}

absl::Status Supply::Refresh(std::span<const Source* const> sources, Workspace& workspace,
                             const MeasureOptions& options, Progress& progress) {
  for (const Source* source : sources) {
    if (!source->HasCommand()) continue;
    absl::StatusOr<std::vector<RunPtr>> runs = ReadFresh(*source, true, &progress);
    const auto make = [&] {
      progress.Announce(Cat("measuring ", source->name));
      runs =
          MakeSource(*source, workspace, {setting_.config, input_, options, progress}, warnings_);
      freshness_ = std::make_unique<Freshness>(setting_);
      listing_ = std::make_unique<SharedListing>();
    };
    if (!runs.ok() || runs->front()->extent != Extent::kWhole) {
      make();
      // A second attempt takes in an edit that was saved during the first.
      if (runs.ok() && source->CanBeMeasured() && !ReadFresh(*source, true, &progress).ok()) {
        workspace.Outdate(*source);
        make();
      }
    }
    if (absl::IsCancelled(runs.status())) return runs.status();
    // A `setup` need not have written the files, so they have yet to prove fresh.
    if (runs.ok() && !source->CanBeMeasured()) continue;
    refreshed_[source] = std::move(runs);
  }
  return absl::OkStatus();
}

void Supply::LookAtTree() const {
  if (!input_.assume_fresh && refreshed_.empty()) freshness_->tree();
}

absl::StatusOr<std::vector<RunPtr>> Supply::RunsOf(const Source& source, Progress* progress) const {
  const auto found = refreshed_.find(&source);
  return found != refreshed_.end() ? found->second : ReadFresh(source, false, progress);
}

absl::Status CheckHasAllNames(const Source& source, const Run& run) {
  if (run.extent < Extent::kShard) return absl::OkStatus();
  return Error(
      "%s: source %s was measured with %s, so some benchmarks are missing; add --measure, or "
      "run `noworse measure`",
      run.path, Quoted(source.name), run.extent == Extent::kShard ? "--shard" : "--match");
}

}  // namespace noworse
