#include "model/report.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>
#include <tuple>
#include <utility>

namespace noworse {
namespace {

template <typename T>
void MoveAll(std::vector<T>& from, std::vector<T>& to) {
  if (to.empty()) return to.swap(from);
  std::ranges::move(from, std::back_inserter(to));
}

void MoveDistinct(std::vector<std::string>& from, std::vector<std::string>& to) {
  for (std::string& line : from) AddOnce(to, std::move(line));
}

bool ComesFirst(const Finding& a, const Finding& b) {
  // The rank is swapped between the sides, since the larger comes first.
  return std::tie(a.status, b.rank, a.source, a.testbed, a.name, a.group, a.variant, a.metric,
                  a.rule) < std::tie(b.status, a.rank, b.source, b.testbed, b.name, b.group,
                                     b.variant, b.metric, b.rule);
}

// A finding is large, so each is moved only once, along the cycles of the order.
void Sort(std::vector<Finding>& findings) {
  if (std::ranges::is_sorted(findings, ComesFirst)) return;
  std::vector<size_t> order(findings.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::ranges::stable_sort(order, ComesFirst,
                           [&](size_t index) -> const Finding& { return findings[index]; });
  for (size_t first = 0; first < order.size(); ++first) {
    if (order[first] == first) continue;
    Finding displaced = std::move(findings[first]);
    size_t hole = first;
    for (; order[hole] != first; hole = std::exchange(order[hole], hole))
      findings[hole] = std::move(findings[order[hole]]);
    findings[hole] = std::move(displaced);
    order[hole] = hole;
  }
}

}  // namespace

std::string_view NameOf(Verdict verdict) {
  static constexpr std::array kNames = {"error", "fail", "inconclusive", "pass"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string_view NameOf(Status status) {
  static constexpr std::array kNames = {"fail", "warn", "inconclusive", "waived", "info"};
  return kNames[static_cast<size_t>(status)];
}

std::string_view NameOf(Change change) {
  static constexpr std::array kNames = {"regressed", "improved", "changed", "unchanged",
                                        "added",     "removed",  "renamed"};
  return kNames[static_cast<size_t>(change)];
}

void AddOnce(std::vector<std::string>& list, std::string line) {
  if (std::ranges::find(list, line) == list.end()) list.push_back(std::move(line));
}

void RenameFiles(Report& report, const std::function<std::string(const std::string&)>& rename) {
  const auto rename_in = [&](auto& items) {
    for (auto& item : items) {
      if (!item.file.empty()) item.file = rename(item.file);
    }
  };
  rename_in(report.rules);
  rename_in(report.findings);
  for (Finding& finding : report.findings) {
    rename_in(finding.causes);
    rename_in(finding.locations);
    rename_in(finding.excerpts);
  }
}

void Conclude(Report& report) {
  Sort(report.findings);
  std::ranges::stable_sort(report.policy_changes, {}, &PolicyChange::is_wobble);
  const auto any = [&](Status status) {
    return std::ranges::find(report.findings, status, &Finding::status) != report.findings.end();
  };
  report.verdict = !report.errors.empty()       ? Verdict::kError
                   : any(Status::kFail)         ? Verdict::kFail
                   : any(Status::kInconclusive) ? Verdict::kInconclusive
                                                : Verdict::kPass;
}

void MergeInto(Report& report, Report part) {
  report.strict = report.strict || part.strict;
  report.omitted_findings += part.omitted_findings;
  if (report.base.empty()) report.base = part.base;
  if (report.head.empty()) report.head = part.head;
  MoveDistinct(part.skipped_sources, report.skipped_sources);
  MoveDistinct(part.errors, report.errors);
  MoveDistinct(part.alerts, report.alerts);
  MoveDistinct(part.warnings, report.warnings);
  MoveDistinct(part.notes, report.notes);
  MoveDistinct(part.next_steps, report.next_steps);
  MoveAll(part.findings, report.findings);
  MoveAll(part.rules, report.rules);
  MoveAll(part.sources, report.sources);
  MoveAll(part.hot_spots, report.hot_spots);
  MoveAll(part.coverage, report.coverage);
  MoveAll(part.policy_changes, report.policy_changes);
}

int ExitStatus(const Report& report) {
  if (report.verdict == Verdict::kError) return 2;
  const bool failed = report.verdict == Verdict::kFail ||
                      (report.strict && report.verdict == Verdict::kInconclusive);
  return failed ? 1 : 0;
}

}  // namespace noworse
