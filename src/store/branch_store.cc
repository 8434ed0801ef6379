#include "store/branch_store.h"

#include "base/text.h"

namespace noworse {
namespace {

class BranchStore final : public BaselineStore {
 public:
  BranchStore(const Repository& repository, RecordBranch& branch, std::string folder)
      : repository_(repository),
        code_(**repository.Open()),
        branch_(branch),
        folder_(std::move(folder)) {}

  std::vector<std::string> paths() const override { return {}; }

  absl::StatusOr<Baseline> Load(int most_records) const override {
    ASSIGN_OR_RETURN(const std::string head, repository_.Head());
    return LoadAt({head, "HEAD"}, most_records);
  }

  absl::StatusOr<Baseline> LoadAt(const BaseCommit& at, int most_records) const override {
    ASSIGN_OR_RETURN(const RecordsByCommit stored, branch_.List(folder_));
    Baseline baseline = {.origin = Cat("branch ", branch_.name(), ", at or before ", at.reason)};
    if (const absl::Status fetched = branch_.FetchOnce(); !fetched.ok())
      baseline.origin += Cat(" (as last fetched, since fetching failed: ", Message(fetched), ")");
    ASSIGN_OR_RETURN(const std::vector<Clone::Ancestor> found,
                     RecordedAncestors(stored, at.commit, most_records));
    if (found.empty()) return baseline;
    std::vector<StoredRecord> newest_first;
    newest_first.reserve(found.size());
    for (const Clone::Ancestor& ancestor : found)
      newest_first.push_back(stored.at(ancestor.commit));
    ASSIGN_OR_RETURN(Baseline read, branch_.Read(newest_first));
    read.origin = baseline.origin;
    read.distance = found[0].distance;
    return read;
  }

  absl::Status CheckWritable() const override {
    ASSIGN_OR_RETURN(const std::string owner, repository_.OtherOwnerOfHead());
    if (owner.empty()) return absl::OkStatus();
    return Error(
        "branch %s has no commit of its own, so this would go into the record of %s, which is "
        "%s's; commit first, or switch to %s",
        code_.git().CurrentBranch(), ShortId(*repository_.Head()), owner, owner);
  }

  absl::StatusOr<std::string> Accept(const std::vector<RunPtr>& runs, int jobs) override {
    ASSIGN_OR_RETURN(const std::string head, repository_.Head());
    RETURN_IF_ERROR(branch_.Add(folder_, {{.commit = head, .accepted = true, .runs = runs}},
                                Cat("Accept ", folder_, " at ", head), jobs));
    return Cat("into the record of ", ShortId(head));
  }

  absl::StatusOr<std::string> Add(const std::vector<RunPtr>& runs, int jobs) override {
    ASSIGN_OR_RETURN(const std::string head, repository_.Head());
    RETURN_IF_ERROR(branch_.Add(folder_, {{.commit = head, .runs = runs}},
                                Cat("Record ", folder_, " at ", head), jobs));
    return Cat("for ", ShortId(head));
  }

  absl::StatusOr<size_t> Import(const std::vector<Record>& records, int jobs) override {
    ASSIGN_OR_RETURN(const RecordsByCommit stored, branch_.List(folder_));
    std::vector<Record> unknown = records;
    std::erase_if(unknown, [&](const Record& record) { return stored.contains(record.commit); });
    RETURN_IF_ERROR(branch_.Add(folder_, unknown, Cat("Import into ", folder_), jobs));
    return unknown.size();
  }

  absl::StatusOr<size_t> Prune(int keep) override {
    ASSIGN_OR_RETURN(TagsByCommit tags, code_.Tags("*", true));
    ASSIGN_OR_RETURN(const std::vector<StoredRecord> records, RecordsBehindHead(tags));
    const std::vector<StoredRecord> old = Expendable(records, keep, tags);
    RETURN_IF_ERROR(branch_.Remove(old, Cat("Prune ", folder_)));
    return old.size();
  }

  absl::StatusOr<std::string> Publish(bool push, int jobs, std::string_view preposition) override {
    if (push) RETURN_IF_ERROR(branch_.Publish(jobs));
    return Cat(" ", preposition, " branch ", branch_.name(),
               push ? Cat(", pushed to ", branch_.remote()) : " (local until --push)");
  }

 private:
  absl::StatusOr<std::vector<Clone::Ancestor>> RecordedAncestors(const RecordsByCommit& stored,
                                                                 const std::string& from,
                                                                 int most) const {
    if (stored.empty()) return std::vector<Clone::Ancestor>();
    Clone::Search search = {
        .from = from,
        .wanted = [&](std::string_view commit) { return stored.contains(std::string(commit)); },
        .count = std::min<size_t>(std::max(most, 1), stored.size())};
    ASSIGN_OR_RETURN(std::vector<Clone::Ancestor> found, code_.FindAncestors(search));
    if (!found.empty()) return found;
    // Records made on a side branch lack what the main line did meanwhile: they are a last resort.
    search.first_parents = false;
    return code_.FindAncestors(search);
  }

  // The records on the main line, newest first. A tagged commit with no record of its own is served
  // by the nearest before it, which therefore joins `tags`.
  absl::StatusOr<std::vector<StoredRecord>> RecordsBehindHead(TagsByCommit& tags) const {
    ASSIGN_OR_RETURN(const std::string head, repository_.Head());
    ASSIGN_OR_RETURN(const RecordsByCommit stored, branch_.List(folder_));
    std::vector<StoredRecord> records;
    if (stored.empty()) return records;
    const auto wanted = [&](std::string_view commit) {
      return stored.contains(std::string(commit)) || tags.contains(std::string(commit));
    };
    ASSIGN_OR_RETURN(const std::vector<Clone::Ancestor> found,
                     code_.FindAncestors(
                         {.from = head, .wanted = wanted, .count = stored.size() + tags.size()}));
    bool serves_a_tag = false;
    for (const Clone::Ancestor& ancestor : found) {
      serves_a_tag = serves_a_tag || tags.contains(ancestor.commit);
      if (!stored.contains(ancestor.commit)) continue;
      records.push_back(stored.at(ancestor.commit));
      if (std::exchange(serves_a_tag, false)) tags.try_emplace(ancestor.commit);
    }
    return records;
  }

  const Repository& repository_;
  const Clone& code_;
  RecordBranch& branch_;
  std::string folder_;  // On the branch.
};

}  // namespace

std::unique_ptr<BaselineStore> OpenBranchStore(const Repository& repository, RecordBranch& branch,
                                               std::string_view rules_folder, const StoreKey& key) {
  std::string folder;
  while (!rules_folder.empty()) folder += Cat(AsFileName(ConsumeUntil(rules_folder, '/')), "/");
  return std::make_unique<BranchStore>(
      repository, branch, Cat(folder, AsFileName(key.source), "@", AsFileName(key.testbed)));
}

}  // namespace noworse
