#include "store/baseline_store.h"

#include "base/text.h"
#include "io/files.h"
#include "store/branch_store.h"
#include "store/dir_store.h"

namespace noworse {

absl::StatusOr<std::unique_ptr<BaselineStore>> StoreOpener::Open(
    const StoreAddress& address) const {
  if (address.branch.empty())
    return OpenDirStore(repository_, JoinPath(FolderOf(address.rules_path), address.dir),
                        address.key);
  for (const std::string* name : {&address.branch, &address.remote}) {
    if (!IsRefName(*name))
      return Error("%s cannot name a branch or a remote in git", Quoted(*name));
  }
  const absl::StatusOr<const Clone*> clone = repository_.Open();
  if (!clone.ok()) {
    return Error("baselines on a branch need git, but %s; use `baselines: {dir: baselines}`",
                 Message(clone.status()));
  }
  const Git& git = (*clone)->git();
  const std::lock_guard guard(mutex_);
  const auto branch =
      branches_.try_emplace({address.remote, address.branch}, git, address.remote, address.branch);
  return OpenBranchStore(repository_, branch.first->second,
                         FolderOf(git.PathInRepository(address.rules_path).value_or("")),
                         address.key);
}

}  // namespace noworse
