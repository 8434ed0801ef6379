#include "judge/compare/pairing.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/container/flat_hash_map.h"
#include "base/text.h"
#include "judge/compare/likeness.h"
#include "model/pattern.h"

namespace noworse {
namespace {

// Leftovers are compared each with each only up to this many pairs.
constexpr size_t kMostComparisons = 250'000;

const KindPolicy& PolicyAt(const Run& run, RowId row) {
  return PolicyOf(Likeness::KindOf(run, row));
}

class Matcher {
 public:
  Matcher(const Run& baseline, const Run& current, const PairingOptions& options)
      : baseline_(baseline), current_(current), options_(options), likeness_(baseline, current) {}

  Pairing Finish() && {
    pairing_.baseline_of = baseline_.rows.FindAll(current_.rows, options_.jobs);
    PairNamesakes();
    CollectLeftovers();
    PairAsTold();
    PairByPatterns();
    if (current_.Has(&KindPolicy::has_lines)) {
      PairRenamedFiles();
    } else {
      PairHashedFiles();
      if (current_.format.starts_with("go-")) PairWithAndWithoutNumber();
      PairMoved();
      PairRenamed();
    }
    std::ranges::sort(pairing_.renamed);
    return std::move(pairing_);
  }

 private:
  struct RowsBySide {
    std::vector<RowId> baseline;
    std::vector<RowId> current;
  };

  // Rows that differ only by an ordinal are told apart by their values, so that a new namesake does
  // not shift the others.
  void PairNamesakes() {
    std::map<Identity, RowsBySide> families;
    for (const Run* run : {&baseline_, &current_}) {
      for (RowId row = 0; run->rows.has_variants() && row < run->rows.size(); ++row) {
        Identity identity = run->rows[row];
        identity.variant = WithoutOrdinal(identity.variant);
        if (identity.variant.size() == run->rows.variant(row).size()) continue;
        if (!PolicyAt(*run, row).is_known_by_values) continue;
        (run == &baseline_ ? families[identity].baseline : families[identity].current)
            .push_back(row);
      }
    }
    for (auto& [identity, family] : families) {
      if (const RowId row = baseline_.rows.Find(identity); row != kNoRow)
        family.baseline.push_back(row);
      if (const RowId row = current_.rows.Find(identity); row != kNoRow)
        family.current.push_back(row);
      if (family.baseline.size() * family.current.size() <= kMostComparisons) PairNearest(family);
    }
  }

  void PairNearest(const RowsBySide& family) {
    std::vector<std::tuple<double, Identity, Identity, RowId, RowId>> candidates;
    for (const RowId row : family.current) {
      pairing_.baseline_of[row] = kNoRow;
      for (const RowId old : family.baseline) {
        candidates.emplace_back(likeness_.Distance(old, row), baseline_.rows[old],
                                current_.rows[row], old, row);
      }
    }
    std::ranges::sort(candidates);
    absl::flat_hash_map<RowId, RowId> taken;
    for (const auto& [distance, old_identity, identity, old, row] : candidates) {
      if (pairing_.baseline_of[row] == kNoRow && taken.emplace(old, row).second)
        pairing_.baseline_of[row] = old;
    }
  }

  void CollectLeftovers() {
    continued_.resize(baseline_.rows.size());
    for (RowId row = 0; row < current_.rows.size(); ++row) {
      if (pairing_.baseline_of[row] == kNoRow) {
        added_.push_back(row);
      } else {
        continued_[pairing_.baseline_of[row]] = 1;
      }
    }
    for (RowId row = 0; row < baseline_.rows.size(); ++row) {
      if (continued_[row] == 0 && !IsElsewhere(row)) pairing_.removed.push_back(row);
    }
  }

  bool IsElsewhere(RowId old) const {
    const Share* share = options_.share;
    return share != nullptr &&
           (!share->shard.is_first() || share->elsewhere.contains(baseline_.rows.name(old)));
  }

  void Link(RowId old, RowId row) {
    pairing_.baseline_of[row] = old;
    continued_[old] = 1;
    pairing_.renamed.push_back(row);
  }

  void DropLinked() {
    std::erase_if(added_, [&](RowId row) { return pairing_.baseline_of[row] != kNoRow; });
    std::erase_if(pairing_.removed, [&](RowId row) { return continued_[row] != 0; });
  }

  // Links the leftovers whose key, if they have one, occurs once on each side.
  template <typename KeyOf>
  void PairUnique(const KeyOf& key_of) {
    if (added_.empty() || pairing_.removed.empty()) return;
    struct Count {
      RowId old = kNoRow, row = kNoRow;
      size_t olds = 0, rows = 0;
    };
    absl::flat_hash_map<std::string, Count> counts;
    for (const RowId old : pairing_.removed) {
      if (const std::string key = key_of(baseline_, old); !key.empty()) {
        Count& count = counts[key];
        count.old = old;
        ++count.olds;
      }
    }
    for (const RowId row : added_) {
      if (const auto found = counts.find(key_of(current_, row)); found != counts.end()) {
        found->second.row = row;
        ++found->second.rows;
      }
    }
    for (const auto& [key, count] : counts) {
      if (count.olds == 1 && count.rows == 1) Link(count.old, count.row);
    }
    DropLinked();
  }

  void PairAsTold() {
    if (options_.rename.empty()) return;
    const std::map<std::string_view, std::string_view> renamed(options_.rename.begin(),
                                                               options_.rename.end());
    for (const bool same_group : {true, false}) {
      PairUnique([&](const Run& run, RowId row) {
        const Identity identity = run.rows[row];
        const auto found = &run == &baseline_ ? renamed.find(identity.name) : renamed.end();
        if (&run == &baseline_ && found == renamed.end()) return std::string();
        return Cat(&run == &baseline_ ? found->second : identity.name, "\n", identity.variant, "\n",
                   same_group ? identity.group : "");
      });
    }
  }

  // An old name that is a pattern gives the new name to what it matches, on both sides.
  void PairByPatterns() {
    for (const auto& [from, to] : options_.rename) {
      const absl::StatusOr<Pattern> pattern = Pattern::Parse(from);
      if (!pattern.ok() || from.find_first_of("*?[/") == std::string::npos) continue;
      PairUnique([&, &new_name = to](const Run& run, RowId row) {
        const Identity identity = run.rows[row];
        const bool is_meant =
            pattern->Matches(identity.name) || (&run == &current_ && identity.name == new_name);
        return is_meant ? Cat("\n", identity.variant, "\n", identity.group) : "";
      });
    }
  }

  // A file whose name differs only in its content hash is the same file, and was not renamed.
  void PairHashedFiles() {
    if (added_.empty() || pairing_.removed.empty()) return;
    std::map<std::string, RowsBySide> families;
    for (const Run* run : {&baseline_, &current_}) {
      for (const RowId row : run == &baseline_ ? pairing_.removed : added_) {
        const std::string name = WithoutContentHash(run->rows.name(row));
        if (name.empty() || !PolicyAt(*run, row).survives_new_hash) continue;
        RowsBySide& family =
            families[Describe({name, run->rows.group(row), run->rows.variant(row)})];
        (run == &baseline_ ? family.baseline : family.current).push_back(row);
      }
    }
    for (const auto& [name, family] : families) {
      if (family.baseline.size() * family.current.size() <= kMostComparisons) PairNearest(family);
      for (const RowId row : family.current) {
        if (pairing_.baseline_of[row] != kNoRow) continued_[pairing_.baseline_of[row]] = 1;
      }
    }
    DropLinked();
  }

  void PairRenamedFiles() {
    if (options_.renamed_files == nullptr) return;
    for (const RowId old : pairing_.removed) {
      const auto renamed = options_.renamed_files->find(baseline_.rows.name(old));
      const RowId row = renamed == options_.renamed_files->end()
                            ? kNoRow
                            : current_.rows.Find({renamed->second, baseline_.rows.group(old)});
      if (row != kNoRow && pairing_.baseline_of[row] == kNoRow) Link(old, row);
    }
    DropLinked();
  }

  // Only a whole file tells whether the 100 of Go's "Put/keys-100" counts its CPUs, so two files
  // may disagree.
  void PairWithAndWithoutNumber() {
    for (const Run* numbered : {&baseline_, &current_}) {
      PairUnique([&](const Run& run, RowId row) {
        Identity identity = run.rows[row];
        const size_t hyphen = identity.name.rfind('-');
        if (&run != numbered) return Describe(identity);
        if (!Contains(identity.name, "/") || !AllDigits(identity.name.substr(hyphen + 1)))
          return std::string();
        identity.name = identity.name.substr(0, hyphen);
        return Describe(identity);
      });
    }
  }

  // A function may change its file or its signature. A benchmark with other parameters is another
  // benchmark, and a symbol of another workload another symbol.
  void PairMoved() {
    const auto pair_on = [&](bool group, bool variant) {
      PairUnique([&](const Run& run, RowId row) {
        const KindPolicy& policy = PolicyAt(run, row);
        if ((!group && !policy.survives_new_group) || (!variant && !policy.survives_new_variant))
          return std::string();
        const Identity identity = run.rows[row];
        return Cat(identity.name, "\n", group ? identity.group : "", "\n",
                   variant ? identity.variant : "");
      });
    };
    const bool groups = baseline_.rows.has_groups() || current_.rows.has_groups();
    const bool variants = baseline_.rows.has_variants() || current_.rows.has_variants();
    if (variants) pair_on(true, false);
    if (options_.partial || !groups) return;
    pair_on(false, true);
    if (variants) pair_on(false, false);
  }

  void PairRenamed() {
    if (options_.partial) return;
    for (const bool same_group : {true, false}) {
      PairUnique([&](const Run& run, RowId row) {
        const std::string print = likeness_.Fingerprint(run, row, same_group);
        return print.empty() ? print : Cat(print, same_group ? run.rows.group(row) : "");
      });
    }
    RowsBySide notable;
    for (const RowId old : pairing_.removed) {
      if (likeness_.IsNotable(baseline_, old)) notable.baseline.push_back(old);
    }
    for (const RowId row : added_) {
      if (likeness_.IsNotable(current_, row)) notable.current.push_back(row);
    }
    if (notable.baseline.size() * notable.current.size() > kMostComparisons) return;
    const bool alone = notable.baseline.size() == 1 && notable.current.size() == 1;
    for (const auto& [old, row] : SoleMatches(
             notable, [&](RowId a, RowId b) { return likeness_.LooksRenamed(a, b, alone); })) {
      if (PolicyAt(current_, row).is_workload) {
        pairing_.suggested.emplace_back(old, row);
      } else {
        Link(old, row);
      }
    }
    DropLinked();
    const auto named_alike = [&](RowId old, RowId row) {
      return continued_[old] == 0 && pairing_.baseline_of[row] == kNoRow &&
             likeness_.IsNamedAlike(old, row);
    };
    std::ranges::copy(SoleMatches(notable, named_alike), std::back_inserter(pairing_.suggested));
  }

  // The rows that match, and have no other candidate.
  template <typename Matches>
  static std::vector<std::pair<RowId, RowId>> SoleMatches(const RowsBySide& rows,
                                                          const Matches& matches) {
    std::vector<std::pair<RowId, RowId>> found;
    absl::flat_hash_map<RowId, int> by_old;
    absl::flat_hash_map<RowId, int> by_row;
    for (const RowId old : rows.baseline) {
      for (const RowId row : rows.current) {
        if (!matches(old, row)) continue;
        found.emplace_back(old, row);
        ++by_old[old];
        ++by_row[row];
      }
    }
    std::erase_if(
        found, [&](const auto& pair) { return by_old[pair.first] > 1 || by_row[pair.second] > 1; });
    return found;
  }

  const Run& baseline_;
  const Run& current_;
  const PairingOptions& options_;
  Likeness likeness_;
  Pairing pairing_;
  std::vector<RowId> added_;
  std::vector<uint8_t> continued_;  // By row of the baseline.
};

}  // namespace

Pairing PairRows(const Run& baseline, const Run& current, const PairingOptions& options) {
  return Matcher(baseline, current, options).Finish();
}

}  // namespace noworse
