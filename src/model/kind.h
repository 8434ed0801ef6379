#pragma once

#include <array>
#include <cstdint>

// The sorts of thing that a metric measures, and all the ways in which they are treated
// differently.
namespace noworse {

enum class Kind : uint8_t {
  kCode,       // Functions, sections, rows of a table.
  kBenchmark,  // Things that were run.
  kProfile,    // Symbols. One that is missing cost nothing, or less than the report's limit.
  kCoverage,   // Source files.
  kFinding,    // A linter's rules in each source file.
};

struct KindPolicy {
  // A row is a workload that was run on request. Its values may vary from run to run, it can be
  // measured again by its name, and it does not go missing by itself.
  bool is_workload = false;
  // Two files with the same row are two runs, and not a clash of names.
  bool repeats = false;
  // The rows sum up single lines of source files, and move only with their file.
  bool has_lines = false;
  // A row that is missing counts 0, so a run may have no rows at all.
  bool missing_is_zero = false;

  // Which changes of identity leave a row the same thing.
  bool survives_new_group = false;    // Its file or package changed.
  bool survives_new_variant = false;  // Its signature changed.
  bool survives_new_hash = false;     // The content hash in its name changed.
  // Its values are exact and telling enough to recognise it under another name or ordinal.
  bool is_known_by_values = false;
};

inline const KindPolicy& PolicyOf(Kind kind) {
  static constexpr std::array<KindPolicy, 5> kPolicies = {{
      /*kCode*/ {.survives_new_group = true,
                 .survives_new_variant = true,
                 .survives_new_hash = true,
                 .is_known_by_values = true},
      /*kBenchmark*/
      {.is_workload = true, .repeats = true, .survives_new_group = true, .survives_new_hash = true},
      /*kProfile*/ {.repeats = true},
      /*kCoverage*/ {.repeats = true, .has_lines = true, .is_known_by_values = true},
      /*kFinding*/ {.repeats = true, .has_lines = true, .missing_is_zero = true},
  }};
  return kPolicies[static_cast<size_t>(kind)];
}

}  // namespace noworse
