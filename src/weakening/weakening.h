#pragma once

#include <optional>
#include <span>

#include "judge/check/judgement.h"
#include "project/project.h"

// Lists how a change loosens its own gate. The list never alters the verdict.
namespace noworse {

// Adds, where there is a base, each rule that the change loosens or removes, each waiver that it
// adds, and each value of the sources' baselines that it worsens or removes.
void ListWeakenings(const Project& project, std::span<const Source* const> sources, int jobs,
                    Report& report);

// The source's baseline as the base has it, if the change edits it. Where that cannot be told, it
// adds a warning to the report.
std::optional<Baseline> LoadUneditedBaseline(const Project& project, const Source& source,
                                             Report& report);

// Adds what fails by those baselines but not by the change's own, since a change can widen the
// noise without moving any value.
void ListHiddenFailures(const Decision& by_own, const Decision& by_unedited, Report& report);

}  // namespace noworse
