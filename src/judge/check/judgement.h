#pragma once

#include <span>
#include <vector>

#include "judge/check/decide.h"

// The three steps of `check` in a row, for the verbs that need a verdict.
namespace noworse {

// Its parts point into one another, so it can be moved but not copied.
struct Judgement {
  // The rules and the waivers must outlive it.
  Judgement(std::span<const Rule> rules, std::vector<ComparedSource> compared, Waivers waivers,
            const ResolveOptions& options);
  Judgement(Judgement&&) = default;
  Judgement& operator=(Judgement&&) = default;

  bool has_errors() const { return !resolution.problems.empty() || !decision.errors.empty(); }

  std::vector<ComparedSource> sources;
  Resolution resolution;
  Violations violations;
  Decision decision;
};

}  // namespace noworse
