#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/json_layout.h"
#include "io/numbers.h"
#include "model/metric.h"
#include "model/pattern.h"

// The rules file, checked and typed, with its includes resolved. docs/rules.md gives the meanings.
namespace noworse {

inline constexpr std::string_view kDefaultRulesFile = "noworse.yaml";

// Where something was written. The file is empty for what came from flags.
struct Place {
  std::string file;
  uint32_t line = 0;

  // "file:line: ", or nothing.
  std::string Prefix() const {
    return file.empty() ? "" : file + ":" + std::to_string(line) + ": ";
  }
};

// A number with its unit, as a rule writes it.
struct Amount {
  enum class Form : uint8_t {
    kBare,      // "3"
    kRelative,  // "5%" in max_regression.
    kAbsolute,  // In `unit`: "20us", "4KiB"; "2pt", and "1%" elsewhere, have the unit "%".
  };
  Form form = Form::kBare;
  double value = 0;  // In the canonical unit; a relative one in percent.
  std::string unit;
  std::string text;  // As written.
};

struct Condition {
  enum class Comparison : uint8_t { kLess, kAtMost, kEqual, kNotEqual, kAtLeast, kGreater };
  std::string source;  // Empty for the rule's own.
  std::string metric;
  Comparison comparison = Comparison::kGreater;
  Amount amount;
  std::string text;  // As written.
};

struct Limits {
  std::optional<Amount> max;
  std::optional<Amount> min;
  std::vector<Amount> max_regression;  // All must be exceeded.
  std::optional<Amount> ignore_below;
  std::optional<Amount> slack;  // Under a ratchet.
  // The absolute amount of `max_regression` shrinks to this share of a small baseline.
  std::optional<Amount> floor_at_most;
};

enum class Severity : uint8_t { kIgnore, kWarn, kFail };
enum class Ratchet : uint8_t { kOff, kOn, kTight };
enum class Aggregate : uint8_t { kNone, kSum, kCount, kMax, kMean, kGeomean, kP95, kPooled };

struct Override {
  Patterns match;  // Empty: any name.
  Patterns group;  // Empty: any group.
  Limits limits;   // Complete: the rule's own, with what the override sets in their place.
  std::optional<Severity> severity;
};

// A fixed point of comparison: a ref, or the newest ancestor with a matching tag.
struct Against {
  std::string ref;
  std::string tag;  // A glob.

  auto operator<=>(const Against&) const = default;
};

struct Rule {
  std::string id;      // Unique among the rules of its source.
  std::string source;  // Empty: the rule applies to every source in which it selects something.
  Place place;
  Patterns metric;            // Empty lists select everything; an empty `exclude`, nothing.
  std::vector<Amount> units;  // If there are any, only metrics that fit one of them are selected.
  Patterns match;
  Patterns exclude;
  Patterns group;
  Patterns under;
  std::vector<Condition> where;
  bool changed = false;      // It sees only the lines or functions that the change touched.
  bool was_covered = false;  // It sees only the lines that ran in the baseline, and no longer do.
  bool spare_untested = false;  // With `changed`: small edits to untested lines do not count.
  Limits limits;
  std::vector<Override> overrides;  // The last match wins.
  Ratchet ratchet = Ratchet::kOff;
  std::optional<Against> against;
  Aggregate aggregate = Aggregate::kNone;
  std::optional<Severity> on_added;
  std::optional<Severity> on_removed;
  std::optional<Better> better;
  bool weigh_noise = true;
  Severity severity = Severity::kFail;
  std::string message;
  // Selecting nothing is no error. For packs, which serve tools that differ in their metrics; it is
  // still an error when no rule with the same `pack` and source selects anything.
  bool optional = false;
  std::string pack;  // The pack or included file that it came from.

  // Whether the rule judges the source, as far as its `source` tells.
  bool AppliesTo(std::string_view name) const { return source.empty() || source == name; }
  // Whether the rule can say nothing without a baseline, or less.
  bool NeedsBaseline() const;
};

struct Waiver {
  Pattern rule;     // Over rule ids.
  Patterns source;  // Empty: any source.
  Patterns match;   // Empty: any name.
  Patterns metric;
  Patterns group;
  std::optional<Amount> up_to;
  std::string reason;
  std::string until;  // YYYY-MM-DD, inclusive, in UTC; or empty.
  Place place;
};

// Where baselines are kept: exactly one of `dir` and `branch` is set.
struct StoreSettings {
  std::string dir;  // As written: relative to the rules file.
  std::string branch;
  std::string remote = "origin";
  int max_distance = 50;
  int history = 30;  // The most records that a verdict learns noise from.
  bool per_testbed = true;
};

// A program that noworse measures itself.
struct MeasureSettings {
  std::string command;                   // Empty if the source has none.
  std::string harness;                   // Empty: told from the executable.
  std::vector<std::string> instruments;  // Empty: the default.
  std::string prepare;                   // It runs before each start, and is not measured.
};

// Where `noworse measure` writes, beside the rules file.
inline constexpr std::string_view kMeasuredFolder = ".noworse";

struct Source {
  std::string name;
  Place place;
  std::vector<std::string> files;  // Globs as written: relative to the rules file.
  std::vector<std::string> paths;  // The same, of what it is built from. Empty for everything.
  bool group_by_file = false;
  std::string format;
  JsonLayout json;
  std::vector<std::string> columns;
  std::string name_column;
  std::string group_column;
  std::string event;
  bool call_paths = true;
  std::optional<DecimalMark> decimal_mark;
  Patterns metrics;                                         // Which to keep; empty for all.
  std::vector<std::pair<std::string, std::string>> rename;  // Old name, new name.
  StoreSettings baselines;                                  // The file's, with its own on top.
  std::string setup;
  std::string run;
  std::vector<int> exit_codes = {0};  // The statuses with which `run` has finished.
  MeasureSettings measure;
  bool together = false;  // Both sides may run at once, on one core.
  bool has_changed_rule = false;

  bool CanBeMeasured() const { return !run.empty() || !measure.command.empty(); }
  bool HasCommand() const { return CanBeMeasured() || !setup.empty(); }
  // Its files are what is measured, and no reports on something else.
  bool WeighsFiles() const { return format == "file-size"; }
  // No command of its own writes them, so they may be the project's code.
  bool WeighsOwnCode() const { return WeighsFiles() && !HasCommand(); }
};

struct Config {
  std::string path;                // Of the rules file, as given.
  std::string folder;              // That holds it; empty for the current one.
  std::vector<std::string> files;  // The rules file, and those that it includes.
  std::vector<Source> sources;
  std::vector<Rule> rules;
  std::vector<Waiver> waivers;

  // Null if there is none.
  const Source* FindSource(std::string_view name) const;
  bool HasRuleFor(std::string_view source) const;
  // The sources that these patterns match, or all for none. One that matches nothing is an error.
  absl::StatusOr<std::vector<const Source*>> Select(const std::vector<std::string>& globs) const;
  // The selected sources, then those that their rules' `where` joins.
  std::vector<const Source*> WithJoined(const std::vector<const Source*>& selected) const;
};

}  // namespace noworse
