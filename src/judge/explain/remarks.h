#pragma once

#include "judge/check/judgement.h"
#include "model/report.h"

// What a reader should know of a check beside its findings.
namespace noworse {

void RemarkOnChecks(const Judgement& judgement, Report& report);

}  // namespace noworse
