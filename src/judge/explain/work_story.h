#pragma once

#include <string>

#include "judge/check/judgement.h"
#include "judge/explain/source_files.h"
#include "model/report.h"

// Says in a sentence or two what a benchmark does more of, from its own counts.
namespace noworse {

// "`f`", in its brief form.
std::string InCode(std::string_view name);
// "5.5%", "55%".
std::string RoundedPercent(double percent);
// "`BM_A` is 55% slower", with no full stop.
std::string WhatGotWorse(const Finding& finding);

// `finding` is that of the outcome. `lead` is a finding of the same benchmark whose first cause has
// amounts, and is given what the report quotes under the story.
std::string StoryOfWork(const Outcome& outcome, const Finding& finding, Finding& lead,
                        const SourceFiles& files);

// Empty unless pairs show that most of the benchmark's further time is spent off the CPU.
std::string StoryOfWaiting(const Outcome& outcome, const Finding& finding);

}  // namespace noworse
