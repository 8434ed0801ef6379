#include "instrument/preload.h"

#include <algorithm>
#include <span>

#include "base/embedded.h"
#include "base/text.h"
#include "io/files.h"
#include "io/shell.h"

namespace noworse {

std::span<const EmbeddedFile> EmbeddedPreloads();

absl::StatusOr<Preload> Preload::Write(std::string_view name, const std::string& folder) {
  Preload preload;
  preload.path_ = JoinPath(folder, name);
  RETURN_IF_ERROR(WriteFileAtomically(
      preload.path_, std::ranges::find(EmbeddedPreloads(), name, &EmbeddedFile::name)->text));
  return preload;
}

void Preload::AddTo(Job& job) const {
  std::string others = GetEnvironment("LD_PRELOAD");
  for (std::string_view variable : job.environment) {
    if (ConsumePrefix(variable, "LD_PRELOAD=")) others = variable;
  }
  job.environment.push_back(Cat("LD_PRELOAD=", path_, others.empty() ? "" : ":", others));
}

}  // namespace noworse
