#pragma once

#include <functional>
#include <span>
#include <vector>

#include "judge/check/decide.h"

// The three steps of `check` in a row, for the verbs that need a verdict.
namespace noworse {

// Its parts point into one another, so it can be moved but not copied.
class Judgement {
 public:
  // The rules and the waivers must outlive it.
  Judgement(std::span<const Rule> rules, std::vector<ComparedSource> compared, Waivers waivers,
            const ResolveOptions& options);
  Judgement(Judgement&&) = default;
  Judgement& operator=(Judgement&&) = default;

  bool has_errors() const { return !resolution.problems.empty() || !decision.errors.empty(); }

  // What the same rules would say of other sides. `edit` returns whether it changed a source's.
  absl::StatusOr<Judgement> Suppose(const std::function<bool(Sides&)>& edit) const;

  std::vector<ComparedSource> sources;
  Resolution resolution;
  Violations violations;
  Decision decision;

 private:
  std::span<const Rule> rules_;
  Waivers waivers_;
  ResolveOptions options_;
};

}  // namespace noworse
