#include "model/shard_reports.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.h"
#include "model/shard.h"

namespace noworse {
namespace {

std::vector<std::string> ErrorsOfSet(const std::vector<Report>& shards) {
  std::vector<std::string> errors;
  const size_t count = Shard::Parse(shards[0].shard).value_or(Shard()).count;
  for (Shard shard = {1, count}; shard.number <= count; ++shard.number) {
    const auto found = std::ranges::count(shards, shard.Text(), &Report::shard);
    if (found == 0)
      errors.push_back(Cat("the report of shard ", shard.Text(),
                           " is missing, so its benchmarks were not judged"));
    if (found > 1)
      errors.push_back(Cat("there are several reports of shard ", shard.Text(),
                           "; give each machine a --testbed"));
  }
  if (std::ranges::count(shards, shards[0].base, &Report::base) != std::ssize(shards))
    errors.emplace_back(
        "the shards were judged against different bases; some may be left from an earlier run");
  if (std::ranges::count(shards, shards[0].head, &Report::head) != std::ssize(shards))
    errors.emplace_back(
        "the shards are of different commits; some may be left from an earlier run");
  if (errors.empty() &&
      std::ranges::count(shards, shards[0].suite, &Report::suite) != std::ssize(shards))
    errors.emplace_back(
        "the shards differ in their lists of benchmarks, in --match or in uncommitted edits, so "
        "some benchmarks may not have been judged");
  if (!errors.empty()) return errors;
  for (const std::string& error : shards[0].errors_if_in_every_shard) {
    const auto has_it = [&](const Report& shard) {
      return std::ranges::count(shard.errors_if_in_every_shard, error) > 0;
    };
    if (std::ranges::all_of(shards, has_it)) errors.push_back(error);
  }
  return errors;
}

// Folds each item into the first that has its key.
template <typename Item>
void Fold(std::vector<Item>& items, const auto& key, const auto& add) {
  std::vector<Item> kept;
  std::map<decltype(key(items[0])), size_t> places;
  for (Item& item : items) {
    const auto [place, is_new] = places.try_emplace(key(item), kept.size());
    is_new ? kept.push_back(std::move(item)) : add(item, kept[place->second]);
  }
  items = std::move(kept);
}

}  // namespace

bool AreOfOneSuite(const Report& a, const Report& b) {
  const auto key = [](const Report& report) {
    std::set<std::pair<std::string, std::string>> sources;
    for (const SourceSummary& source : report.sources) sources.emplace(source.name, source.testbed);
    return std::tuple(Shard::Parse(report.shard).value_or(Shard()).count, report.folder, sources);
  };
  return !a.shard.empty() && !b.shard.empty() && key(a) == key(b);
}

Report JoinShards(std::vector<Report> shards) {
  Report whole = {.folder = shards[0].folder, .errors = ErrorsOfSet(shards)};
  for (Report& shard : shards) {
    std::erase_if(shard.notes,
                  [&](const std::string& note) { return note == NoteOnShard(shard.shard); });
    MergeInto(whole, std::move(shard));
  }
  Fold(
      whole.findings,
      [](const Finding& f) {
        return std::tuple(f.source, f.rule, f.name, f.group, f.variant, f.metric);
      },
      [](Finding& more, Finding& kept) {
        if (more.status < kept.status) kept = std::move(more);
      });
  Fold(
      whole.sources, [](const SourceSummary& each) { return each.name; },
      [](const SourceSummary& more, SourceSummary& kept) { kept.series += more.series; });
  Fold(
      whole.rules, [](const RuleSummary& each) { return std::pair(each.id, each.source); },
      [](const RuleSummary& more, RuleSummary& kept) {
        for (const auto count : {&RuleSummary::checked, &RuleSummary::failed, &RuleSummary::warned,
                                 &RuleSummary::inconclusive, &RuleSummary::waived})
          kept.*count += more.*count;
      });
  Fold(
      whole.policy_changes,
      [](const PolicyChange& each) { return std::pair(each.kind, each.subject); },
      [](const PolicyChange&, PolicyChange&) {});
  Conclude(whole);
  return whole;
}

std::string NoteOnShard(const std::string& shard) {
  return Cat("this is shard ", shard, "; `noworse report` gives the verdict on all");
}

}  // namespace noworse
