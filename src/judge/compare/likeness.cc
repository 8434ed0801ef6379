#include "judge/compare/likeness.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "stats/shares.h"

namespace noworse {
namespace {

constexpr double kLeastNotableShare = 0.5;

double RelativeGap(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) == std::isnan(b) ? 0 : 1;
  return a == b ? 0 : std::abs(a - b) / (std::abs(a) + std::abs(b));
}

// Whether most of the shorter name survives at the two ends of the other, or inside it.
bool AreAlike(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  if (a.size() >= 4 && Contains(b, a)) return true;
  const size_t front = std::ranges::mismatch(a, b).in1 - a.begin();
  const size_t back = std::mismatch(a.rbegin(), a.rend(), b.rbegin()).first - a.rbegin();
  return 3 * (front + back) >= 2 * a.size() && front + back >= 4;
}

double ShareOf(const Run& run, std::string_view metric, RowId row) {
  const Column* column = run.FindColumn(metric, row);
  return column != nullptr ? column->At(row) : 0;
}

}  // namespace

Likeness::Likeness(const Run& baseline, const Run& current)
    : baseline_(baseline), current_(current) {
  for (const Column& column : current.columns) {
    const Kind kind = column.metric.kind;
    if (!PolicyOf(kind).is_known_by_values || column.metric.better == Better::kNone) continue;
    const auto old = std::ranges::find(baseline.columns, column.metric, &Column::metric);
    if (old != baseline.columns.end()) columns_.push_back({&*old, &column});
  }
}

Kind Likeness::KindOf(const Run& run, RowId row) {
  for (const Column& column : run.columns) {
    if (column.Has(row)) return column.metric.kind;
  }
  return run.profiles.empty() ? Kind::kBenchmark : Kind::kProfile;
}

bool Likeness::IsNotable(const Run& run, RowId row) {
  if (KindOf(run, row) != Kind::kProfile) return true;
  const double share = std::max(ShareOf(run, kSelf, row), ShareOf(run, kTotal, row));
  const Profile* profile = run.FindProfile(run.rows.group(row));
  const bool few_samples = profile != nullptr && profile->samples > 0 &&
                           share / 100 * profile->samples < stats::kHandfulOfSamples;
  return share >= kLeastNotableShare && !few_samples;
}

double Likeness::Distance(RowId old, RowId row) const {
  double distance = 0;
  for (const SharedColumn& column : columns_)
    distance += RelativeGap(column.baseline->At(old), column.current->At(row));
  return distance;
}

std::string Likeness::Fingerprint(const Run& run, RowId row, bool same_group) const {
  // A value of n is taken to be one of about n that it could have been.
  const double least_bits = same_group ? 8 : 14;
  constexpr double kBitsInFraction = 8;
  std::string print;
  double bits = 0;
  for (const SharedColumn& column : columns_) {
    const double value = (&run == &baseline_ ? column.baseline : column.current)->At(row);
    print.append(reinterpret_cast<const char*>(&value), sizeof value);
    if (!std::isfinite(value)) continue;
    bits += std::log2(1 + std::abs(value)) +
            (value > 1 && value != std::floor(value) ? kBitsInFraction : 0);
  }
  return bits >= least_bits && columns_.size() > 1 ? print : "";
}

bool Likeness::FunctionLooksRenamed(RowId old, RowId row) const {
  if (columns_.empty() || !AreAlike(baseline_.rows.name(old), current_.rows.name(row)))
    return false;
  const auto equal = std::ranges::count_if(columns_, [&](const SharedColumn& column) {
    return column.baseline->At(old) == column.current->At(row);
  });
  constexpr double kNear = 0.1;
  return equal > 0 && Distance(old, row) <= kNear * static_cast<double>(columns_.size());
}

std::string_view Likeness::MainCaller(const Run& run, RowId row) const {
  std::vector<RowId>& callers = main_callers_[&run];
  if (callers.empty()) {
    callers.resize(run.rows.size(), kNoRow);
    std::vector<double> heaviest(run.rows.size());
    for (const Profile& profile : run.profiles) {
      const CallTree& tree = profile.tree;
      for (NodeId node = 1; node < tree.size(); ++node) {
        if (tree.weight[node] <= heaviest[tree.symbol[node]]) continue;
        heaviest[tree.symbol[node]] = tree.weight[node];
        callers[tree.symbol[node]] = tree.symbol[tree.parent[node]];
      }
    }
  }
  return callers[row] == kNoRow ? "" : run.rows.name(callers[row]);
}

bool Likeness::SymbolLooksRenamed(RowId old, RowId row) const {
  constexpr double kNear = 0.15;
  for (const std::string_view metric : {kSelf, kTotal}) {
    const double before = ShareOf(baseline_, metric, old);
    const double after = ShareOf(current_, metric, row);
    if (std::abs(before - after) > kLeastNotableShare && RelativeGap(before, after) > kNear)
      return false;
  }
  if (AreAlike(baseline_.rows.name(old), current_.rows.name(row))) return true;
  const std::string_view caller = MainCaller(current_, row);
  return !caller.empty() && caller == MainCaller(baseline_, old);
}

bool Likeness::IsNamedAlike(RowId old, RowId row) const {
  return KindOf(current_, row) == Kind::kCode && KindOf(baseline_, old) == Kind::kCode &&
         baseline_.rows.group(old) == current_.rows.group(row) &&
         AreAlike(baseline_.rows.name(old), current_.rows.name(row));
}

std::string WithoutContentHash(std::string_view name) {
  // Bundlers write eight characters of base 64, or more of base 16 or 32.
  static const RE2 kHashed(
      R"((.*[-._/]|)([\w-]{8}|[[:alnum:]]{9,64})((?:\.[a-z][a-z\d]{0,5}){1,3}))");
  std::string stem;
  std::string hash;
  std::string ending;
  if (!RE2::FullMatch({name.data(), name.size()}, kHashed, &stem, &hash, &ending)) return "";
  const bool is_word = std::ranges::all_of(
      hash.substr(1), [](char c) { return (c >= 'a' && c <= 'z') || c == '-' || c == '_'; });
  return is_word ? "" : Cat(stem, "#", std::to_string(hash.size()), ending);
}

bool Likeness::LooksRenamed(RowId old, RowId row, bool alone) const {
  const Kind kind = KindOf(current_, row);
  if (kind != KindOf(baseline_, old)) return false;
  if (kind == Kind::kBenchmark) {
    return baseline_.rows.name(old) != current_.rows.name(row) &&
           (alone || AreAlike(baseline_.rows.name(old), current_.rows.name(row)));
  }
  if (baseline_.rows.group(old) != current_.rows.group(row)) return false;
  return kind == Kind::kCode ? FunctionLooksRenamed(old, row) : SymbolLooksRenamed(old, row);
}

}  // namespace noworse
