#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/metric.h"

// The outcome of a gate, with all that any renderer needs. Every string may hold users' text.
namespace noworse {

enum class Verdict : uint8_t { kError, kFail, kInconclusive, kPass };         // Strongest first.
enum class Status : uint8_t { kFail, kWarn, kInconclusive, kWaived, kInfo };  // Worst first.
enum class Change : uint8_t {
  kRegressed,
  kImproved,
  kChanged,
  kUnchanged,
  kAdded,
  kRemoved,
  kRenamed
};

std::string_view NameOf(Verdict verdict);
std::string_view NameOf(Status status);
std::string_view NameOf(Change change);

// One run in a series' past.
struct HistoryPoint {
  std::string label;  // A commit, or a file's name.
  double value = 0;
  bool step = false;  // A new level starts here.
  // Of the commit, where git has it. Only `history` fills these.
  std::string commit;
  std::string date;  // ISO 8601.
  std::string subject;
  std::string url;
};

// What a verdict on a noisy series rests on. Spreads are in percent of the baseline, or in points
// for a share.
struct Noise {
  size_t baseline_runs = 0;
  size_t current_runs = 0;
  std::optional<double> spread;      // One standard deviation between runs. Unset when unknown.
  std::optional<double> detectable;  // The smallest change that this data could have shown.
};

struct Interval {
  double low = 0;
  double high = 0;
};

// A function that is behind a finding.
struct Cause {
  std::string name;
  std::string file;  // Empty for code from outside the project.
  uint32_t line = 0;
  bool changed = false;  // The change touched it.
  // What the amounts count, for one iteration: "instructions" or "simulated_cycles". Empty if
  // there are no amounts.
  std::string metric;
  std::optional<double> baseline;
  std::optional<double> current;
  std::optional<double> share;          // In percent of the whole increase.
  std::string via;                      // The callee in which most of the increase arises.
  std::string text;                     // The source line.
  std::optional<double> line_increase;  // The part of the increase that is at that line.
  // The lines of the change's diff that are nearest to it, each with its "+", "-" or " ". Only the
  // cause that a story tells of has them.
  std::vector<std::string> patch;
};

struct SourceLine {
  uint32_t line = 0;
  std::string text;
  bool changed = false;  // The change touched it.
  // The line's cost with the calls that it makes, in the metric of the finding's causes.
  std::optional<double> baseline;
  std::optional<double> current;
};

// The lines of one file that bear on a finding, with a few around each.
struct Excerpt {
  std::string file;
  std::vector<SourceLine> lines;  // In order, with gaps.
};

// A frame of a differential call tree. Its amounts include its callees.
struct TreeFrame {
  std::string name;
  uint32_t depth = 0;  // 0 for an outermost frame.
  double baseline = 0;
  double current = 0;
};

// Lines to look at: a linter's new finding, or a stretch that no test covers.
struct Location {
  std::string file;
  uint32_t line = 0;
  uint32_t last_line = 0;
  std::string message;
};

struct Finding {
  Status status = Status::kInfo;
  Change change = Change::kUnchanged;
  bool unsettled = false;  // It is waived, and would otherwise be inconclusive.
  // No rule objects, and noise between runs could explain it, but the two sides' samples do differ.
  bool in_doubt = false;
  // It is larger than the noise, but counts as neither worse nor better. The note says why.
  bool set_aside = false;
  bool leads_story = false;  // Its story tells of its first cause.
  std::string rule;          // Empty when no rule gates the series.
  std::string limit;         // For people: "10%", "2pt", "max 25".
  std::string source;
  std::string testbed;
  std::string name;
  std::string group;
  std::string variant;
  std::string file;  // Where the function is defined, from Report::folder.
  uint32_t line = 0;
  std::string metric;
  std::string unit;
  Better better = Better::kLower;
  bool direction_assumed = false;
  bool fails_at_base = false;  // The rule failed on this series before the change.
  std::optional<double> baseline;
  std::optional<double> current;
  std::optional<double> change_percent;  // Has the sign of the raw change.
  std::optional<Interval> interval;      // Of change_percent, at 95%.
  // Where series stand side by side: one standard deviation of each side's samples, in percent.
  std::optional<double> baseline_spread;
  std::optional<double> spread;
  std::optional<double> threshold;  // The worst value that the limit allows.
  std::string caused_by;            // The callee whose regression this caller inherits.
  std::vector<Cause> causes;        // Largest first.
  std::vector<Location> locations;
  // These two are filled for pictures only. The tree is a benchmark's, depth first, and its amounts
  // are in the metric of the causes.
  std::vector<Excerpt> excerpts;
  std::vector<TreeFrame> tree;
  std::string renamed_from;
  std::vector<std::string> path;  // The call path that gained most, root first.
  std::string message;            // One whole sentence that stands alone: what happened.
  std::string story;              // A sentence that it shares with the other findings of its cause.
  std::string note;    // What the figures do not show: why it is inconclusive, waived or excused.
  std::string advice;  // The rule's own `message`.
  std::string remedy;  // What would clear a failure.
  std::optional<Noise> noise;
  // For plots; filled for noisy series only.
  std::vector<double> baseline_samples;
  std::vector<double> samples;
  std::vector<HistoryPoint> history;
  // Orders findings of one status: how far past its limit the change is, or else how large.
  double rank = 0;
};

// Whether a finding of this metric comes before the others of its row, however they rank.
inline bool LeadsEntry(std::string_view metric) {
  return metric == "time" || metric == "complexity";
}

// How much one rule looked at.
struct RuleSummary {
  std::string id;
  std::string source;
  std::string testbed;
  std::string limit;
  std::string file;  // Where the rule is written; empty for one made from flags.
  uint32_t line = 0;
  size_t checked = 0;
  size_t failed = 0;
  size_t warned = 0;
  size_t inconclusive = 0;
  size_t waived = 0;
  // The failing rows that it leads and that have no finding. Only a report for a terminal has any.
  size_t unlisted = 0;
};

struct ProfileSummary {
  std::string group;
  std::string event;
  double baseline_samples = 0;
  double samples = 0;
  // Depth first, larger siblings first, pruned to the largest frames and the blamed paths. The
  // amounts are percent of each side's whole.
  std::vector<TreeFrame> tree;
  // Beside a tree: every function, pruned or not, with its callees and over all call paths.
  std::vector<TreeFrame> functions;
};

struct SourceSummary {
  std::string name;
  std::string testbed;
  std::string format;
  size_t series = 0;
  size_t runs = 0;
  size_t baseline_runs = 0;
  std::string baseline_origin;  // Empty when there is no baseline.
  std::string baseline_commit;
  std::optional<int> baseline_distance;
  // It is newer than what it would be compared with, so the rules that need a baseline were
  // skipped.
  bool is_new = false;
  std::vector<ProfileSummary> profiles;
};

// A function that is both in a table of code metrics and in a profile.
struct HotSpot {
  std::string name;
  std::string source;  // Of the code metrics.
  double complexity = 0;
  std::optional<double> baseline_complexity;
  double self = 0;
  std::optional<double> total;
};

// A way in which the change under test makes its own gate easier.
struct PolicyChange {
  std::string kind;     // "rule loosened", "rule removed", "waiver added", "baseline worsened".
  std::string subject;  // The rule, or the series.
  std::string before;
  std::string after;
  bool is_wobble = false;  // A noisy value, or one of a profile, that moved within its limit.
};

// The current value of a gated series.
struct Measurement {
  std::string source;
  std::string testbed;
  std::string name;  // With its group and variant.
  std::string metric;
  std::string unit;
  double value = 0;
};

// A total of coverage that a rule looked at, whether it held or not.
struct CoverageTotal {
  std::string source;
  std::string testbed;
  std::string metric;
  bool of_change = false;  // It is of the changed lines alone.
  std::optional<double> baseline;
  double current = 0;
};

struct Report {
  Verdict verdict = Verdict::kPass;
  bool gated = true;    // False for a plain `diff`, which has no rules to pass.
  bool strict = false;  // Inconclusive counts as a failure.
  std::string commit;   // What `bisect` found.
  std::string base;     // The commit that the change builds on, if there is one.
  std::string head;     // The commit that was checked out. Only set if a finding has a place in it.
  std::string shard;    // As "2/4", if this is one job's part of the benchmarks.
  std::string suite;    // With `shard`, a checksum of the benchmarks' names and uncommitted edits.
  std::string folder;   // That files are named from, as seen from the repository's root.
  // If set, `findings` has every series of these inputs, to be shown side by side. With over two,
  // a finding's testbed says which was compared with the first.
  std::vector<std::string> inputs;
  bool of_benchmarks = false;  // Those series are benchmarks, of which the unchanged are shown too.
  std::vector<std::string> skipped_sources;  // The change cannot affect them.
  std::vector<std::string> errors;
  std::vector<std::string> errors_if_in_every_shard;
  std::vector<std::string> alerts;  // Said before all else: other CPU model, distant baseline.
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::vector<Finding> findings;  // Worst first.
  size_t omitted_findings = 0;    // Of status `info`, left out without --all.
  std::vector<RuleSummary> rules;
  std::vector<SourceSummary> sources;
  std::vector<HotSpot> hot_spots;
  std::vector<CoverageTotal> coverage;
  std::vector<PolicyChange> policy_changes;
  std::vector<std::string> next_steps;
  std::vector<Measurement> measurements;  // Only if they were asked for.
};

// Replaces the name of each source file and rules file in the report.
void RenameFiles(Report& report, const std::function<std::string(const std::string&)>& rename);

// Adds a line to one of a report's lists, unless it is there already.
void AddOnce(std::vector<std::string>& list, std::string line);

// Puts the findings and the policy changes in order, and sets the verdict from them and the errors.
void Conclude(Report& report);

// Adds `part` to `report`, as for the legs of a matrix. Conclude() follows the last.
void MergeInto(Report& report, Report part);

// 0 pass or inconclusive, 1 failed, 2 could not judge.
int ExitStatus(const Report& report);

// What `history` shows of one series.
struct SeriesHistory {
  std::string source;
  std::string name;
  std::string group;
  std::string variant;
  std::string metric;
  std::string unit;
  Better better = Better::kLower;
  std::vector<HistoryPoint> points;  // One a record, oldest first.

  struct Step {
    size_t point = 0;  // The first of the new level.
    double before = 0;
    double after = 0;
  };
  std::vector<Step> steps;
};

struct HistoryReport {
  std::vector<SeriesHistory> series;  // Those with the largest lasting steps first.
  size_t omitted_series = 0;
  std::string commit;  // If set, only the steps at this record are listed.
  std::vector<std::string> warnings;
};

// How one rule would have done on the recorded history.
struct RuleBacktest {
  std::string id;
  std::string source;
  std::string limit;
  size_t records = 0;       // Judged.
  size_t failures = 0;      // Records that failed.
  size_t false_alarms = 0;  // Failures that did not persist in the records after them.
  size_t inconclusive = 0;
  std::vector<std::string> false_alarm_commits;
  std::string proposed_limit;  // The tightest that would have raised none. Empty if unknown.
};

struct BacktestReport {
  std::vector<RuleBacktest> rules;
  std::vector<std::string> warnings;
};

}  // namespace noworse
