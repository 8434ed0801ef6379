#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/call_tree.h"
#include "model/names.h"
#include "model/run_builder.h"
#include "readers/profiles/demangle.h"

// Makes a run of one profile, whose rows are symbols under their stable names.
namespace noworse {

// What the symbols of a profile cost, in the unit of Profile::whole.
struct SymbolWeights {
  // By row. They may end early, or hold kAbsent, for symbols that have no figure.
  std::vector<double> self;
  std::vector<double> total;
  bool sampled = true;
  // What the whole profile cost, if that is known, and in which canonical unit.
  std::optional<double> cost;
  std::string cost_unit;
};

class ProfileBuilder {
 public:
  explicit ProfileBuilder(std::string_view path, Parameters parameters = Parameters::kDrop)
      : path_(path), run_(path), demangler_(parameters) {}

  // The row for a symbol as a tool spells it. `object` tells unnamed code apart.
  RowId Symbol(std::string_view name, std::string_view object = {});

  // Adds the symbols of a later part of the file, and gives the row here for each row there. It
  // needs CanMerge(), which says that no limit is near and that the part has no warnings.
  std::vector<RowId> Merge(const ProfileBuilder& part);
  bool CanMerge(const ProfileBuilder& part) const;

  const std::string& path() const { return path_; }
  RunBuilder& run() { return run_; }

  absl::StatusOr<Run> Finish(Profile profile, const SymbolWeights& weights) &&;

  // For formats that give every sample's stack, with its weight where the stack ends. The cost is
  // the sum of the weights if `cost_unit` is set. Sets the profile's tree and whole.
  absl::StatusOr<Run> FinishFromStacks(Profile profile, CallTreeBuilder stacks,
                                       std::optional<std::string_view> cost_unit, int jobs = 1) &&;

 private:
  struct Demangled {
    RowId row = kNoRow;
    size_t bytes = 0;  // What the demangler charged.
  };

  void AddShares(Metric metric, const std::vector<double>& weights, double whole, double scale);
  void WarnOfUnnamedCode(const std::vector<double>& self, double whole);

  std::string path_;
  RunBuilder run_;
  Demangler demangler_;
  // Each name is charged once, so that no cache and no cut moves the demangler's limit.
  NameTable mangled_names_;
  std::vector<Demangled> demangled_;
};

// How many samples of equal weight would tell as much as these (Kish's formula).
class EffectiveSamples {
 public:
  // `count` samples that weigh `weight` together.
  void Add(double weight, double count = 1) {
    sum_ += weight;
    squares_ += weight * weight / count;
  }
  double count() const;

 private:
  double sum_ = 0;
  double squares_ = 0;
};

}  // namespace noworse
