#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "model/report.h"

// The JSON form of each report, stated once for writing and for reading. Fields(object, field)
// calls field(key, member) or field(key, member, presence) for each member, in the order written.
namespace noworse::json_fields {

inline constexpr int kSchema = 1;

enum class Presence : uint8_t {
  kOptional,     // Always written; a reader takes the default when it is missing.
  kNullIfEmpty,  // Also, an empty text or list, or a count of 0, is written as null.
  kRequired,     // A report without it is refused.
};
using enum Presence;

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

void Fields(Is<HistoryPoint> auto& point, const auto& field) {
  field("label", point.label);
  field("value", point.value, kRequired);
  field("step", point.step);
  field("commit", point.commit, kNullIfEmpty);
  field("date", point.date, kNullIfEmpty);
  field("subject", point.subject, kNullIfEmpty);
  field("url", point.url, kNullIfEmpty);
}

void Fields(Is<Noise> auto& noise, const auto& field) {
  field("baseline_runs", noise.baseline_runs);
  field("new_runs", noise.current_runs);
  field("spread", noise.spread);
  field("detectable", noise.detectable);
}

void Fields(Is<Cause> auto& cause, const auto& field) {
  field("name", cause.name, kRequired);
  field("file", cause.file, kNullIfEmpty);
  field("line", cause.line, kNullIfEmpty);
  field("changed", cause.changed);
  field("metric", cause.metric, kNullIfEmpty);
  field("baseline", cause.baseline);
  field("value", cause.current);
  field("share", cause.share);
  field("via", cause.via, kNullIfEmpty);
  field("text", cause.text, kNullIfEmpty);
  field("line_increase", cause.line_increase);
  field("patch", cause.patch);
}

void Fields(Is<SourceLine> auto& line, const auto& field) {
  field("line", line.line, kRequired);
  field("text", line.text);
  field("changed", line.changed);
  field("baseline", line.baseline);
  field("value", line.current);
}

void Fields(Is<Excerpt> auto& excerpt, const auto& field) {
  field("file", excerpt.file, kRequired);
  field("lines", excerpt.lines, kRequired);
}

void Fields(Is<TreeFrame> auto& frame, const auto& field) {
  field("name", frame.name, kRequired);
  field("depth", frame.depth);
  field("baseline", frame.baseline);
  field("value", frame.current);
}

void Fields(Is<Location> auto& location, const auto& field) {
  field("file", location.file);
  field("line", location.line, kNullIfEmpty);
  field("last_line", location.last_line, kNullIfEmpty);
  field("message", location.message);
}

void Fields(Is<Finding> auto& finding, const auto& field) {
  field("status", finding.status, kRequired);
  field("change", finding.change, kRequired);
  field("fails_at_base", finding.fails_at_base);
  field("unsettled", finding.unsettled);
  field("in_doubt", finding.in_doubt);
  field("set_aside", finding.set_aside);
  field("rule", finding.rule, kNullIfEmpty);
  field("limit", finding.limit, kNullIfEmpty);
  field("source", finding.source, kNullIfEmpty);
  field("testbed", finding.testbed, kNullIfEmpty);
  field("name", finding.name, kRequired);
  field("group", finding.group);
  field("variant", finding.variant);
  field("file", finding.file, kNullIfEmpty);
  field("line", finding.line, kNullIfEmpty);
  field("metric", finding.metric);
  field("unit", finding.unit);
  field("better", finding.better);
  field("direction_assumed", finding.direction_assumed);
  field("baseline", finding.baseline);
  field("value", finding.current);
  field("change_percent", finding.change_percent);
  field("interval", finding.interval);
  field("baseline_spread", finding.baseline_spread);
  field("spread", finding.spread);
  field("threshold", finding.threshold);
  field("caused_by", finding.caused_by, kNullIfEmpty);
  field("causes", finding.causes);
  field("locations", finding.locations);
  field("excerpts", finding.excerpts);
  field("tree", finding.tree);
  field("renamed_from", finding.renamed_from, kNullIfEmpty);
  field("path", finding.path, kNullIfEmpty);
  field("message", finding.message);
  field("story", finding.story, kNullIfEmpty);
  field("leads_story", finding.leads_story);
  field("note", finding.note, kNullIfEmpty);
  field("advice", finding.advice, kNullIfEmpty);
  field("remedy", finding.remedy, kNullIfEmpty);
  field("noise", finding.noise);
  field("baseline_samples", finding.baseline_samples);
  field("samples", finding.samples);
  field("history", finding.history);
  field("severity", finding.rank);
}

void Fields(Is<RuleSummary> auto& rule, const auto& field) {
  field("id", rule.id, kRequired);
  field("source", rule.source, kNullIfEmpty);
  field("testbed", rule.testbed, kNullIfEmpty);
  field("limit", rule.limit, kNullIfEmpty);
  field("file", rule.file, kNullIfEmpty);
  field("line", rule.line, kNullIfEmpty);
  field("checked", rule.checked);
  field("failed", rule.failed);
  field("warned", rule.warned);
  field("inconclusive", rule.inconclusive);
  field("waived", rule.waived);
}

void Fields(Is<ProfileSummary> auto& profile, const auto& field) {
  field("group", profile.group);
  field("event", profile.event, kNullIfEmpty);
  field("baseline_samples", profile.baseline_samples, kNullIfEmpty);
  field("samples", profile.samples, kNullIfEmpty);
  field("tree", profile.tree, kRequired);
  field("functions", profile.functions);
}

void Fields(Is<SourceSummary> auto& source, const auto& field) {
  field("name", source.name, kNullIfEmpty);
  field("testbed", source.testbed, kNullIfEmpty);
  field("format", source.format, kNullIfEmpty);
  field("series", source.series, kRequired);
  field("runs", source.runs);
  field("baseline_runs", source.baseline_runs);
  field("baseline_origin", source.baseline_origin, kNullIfEmpty);
  field("baseline_commit", source.baseline_commit, kNullIfEmpty);
  field("baseline_distance", source.baseline_distance);
  field("new", source.is_new);
  field("profiles", source.profiles);
}

void Fields(Is<HotSpot> auto& spot, const auto& field) {
  field("name", spot.name, kRequired);
  field("source", spot.source, kNullIfEmpty);
  field("complexity", spot.complexity);
  field("baseline_complexity", spot.baseline_complexity);
  field("self", spot.self);
  field("total", spot.total);
}

void Fields(Is<CoverageTotal> auto& total, const auto& field) {
  field("source", total.source, kNullIfEmpty);
  field("testbed", total.testbed, kNullIfEmpty);
  field("metric", total.metric);
  field("of_change", total.of_change);
  field("baseline", total.baseline);
  field("value", total.current, kRequired);
}

void Fields(Is<PolicyChange> auto& change, const auto& field) {
  field("kind", change.kind, kRequired);
  field("subject", change.subject);
  field("before", change.before, kNullIfEmpty);
  field("after", change.after, kNullIfEmpty);
  field("wobble", change.is_wobble);
}

void Fields(Is<Report> auto& report, const auto& field) {
  field("verdict", report.verdict, kRequired);
  field("gated", report.gated);
  field("strict", report.strict);
  field("commit", report.commit, kNullIfEmpty);
  field("base", report.base, kNullIfEmpty);
  field("head", report.head, kNullIfEmpty);
  field("shard", report.shard, kNullIfEmpty);
  field("suite", report.suite, kNullIfEmpty);
  field("folder", report.folder, kNullIfEmpty);
  field("inputs", report.inputs);
  field("of_benchmarks", report.of_benchmarks);
  field("skipped_sources", report.skipped_sources);
  field("errors", report.errors, kRequired);
  field("errors_if_in_every_shard", report.errors_if_in_every_shard);
  field("alerts", report.alerts);
  field("warnings", report.warnings);
  field("notes", report.notes);
  field("findings", report.findings, kRequired);
  field("omitted_findings", report.omitted_findings);
  field("policy_changes", report.policy_changes);
  field("next_steps", report.next_steps);
  field("rules", report.rules);
  field("sources", report.sources);
  field("hot_spots", report.hot_spots);
  field("coverage", report.coverage);
}

void Fields(Is<SeriesHistory::Step> auto& step, const auto& field) {
  field("point", step.point);
  field("before", step.before);
  field("after", step.after);
}

void Fields(Is<SeriesHistory> auto& series, const auto& field) {
  field("source", series.source, kNullIfEmpty);
  field("name", series.name);
  field("group", series.group);
  field("variant", series.variant);
  field("metric", series.metric);
  field("unit", series.unit);
  field("better", series.better);
  field("steps", series.steps);
  field("points", series.points);
}

void Fields(Is<HistoryReport> auto& history, const auto& field) {
  field("commit", history.commit, kNullIfEmpty);
  field("warnings", history.warnings);
  field("series", history.series);
  field("omitted_series", history.omitted_series);
}

void Fields(Is<RuleBacktest> auto& rule, const auto& field) {
  field("id", rule.id, kRequired);
  field("source", rule.source, kNullIfEmpty);
  field("limit", rule.limit, kNullIfEmpty);
  field("records", rule.records);
  field("failures", rule.failures);
  field("false_alarms", rule.false_alarms);
  field("inconclusive", rule.inconclusive);
  field("false_alarm_commits", rule.false_alarm_commits);
  field("proposed_limit", rule.proposed_limit, kNullIfEmpty);
}

void Fields(Is<BacktestReport> auto& backtest, const auto& field) {
  field("warnings", backtest.warnings);
  field("rules", backtest.rules);
}

}  // namespace noworse::json_fields
