#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "judge/check/judgement.h"
#include "project/project.h"

// Lists how a change loosens its own gate. The list never alters the verdict.
namespace noworse {

struct Weakenings {
  std::vector<PolicyChange> changes;
  std::vector<std::string> warnings;
  // The judgement by the baselines as the base has them. Unset unless the change edits them.
  std::optional<Judgement> by_unedited;
};

// Finds, where there is a base, each rule that the change loosens or removes, each waiver that it
// adds, and each value of the sources' baselines that it worsens or removes.
//
// A change can also widen the noise without moving any value. So if `judgement` is set, the list
// has what fails by the base's baselines but not in that judgement.
absl::StatusOr<Weakenings> FindWeakenings(const Project& project,
                                          std::span<const Source* const> sources,
                                          const Judgement* judgement, int jobs);

}  // namespace noworse
