#include "readers/benchmarks/go/names.h"

#include <algorithm>
#include <map>
#include <optional>

#include "base/text.h"

namespace noworse::go {
namespace {

std::string_view Stem(std::string_view name) {
  const std::string_view number = TrailingNumber(name);
  return number.empty() ? name : name.substr(0, name.size() - number.size() - 1);
}

// Tells a GOMAXPROCS suffix from a number that ends a sub-benchmark's own name, as in "Wrap/w-40".
class Suffixes {
 public:
  Suffixes(const Rows& rows, const std::vector<bool>& whole_names) {
    std::string_view last_certain;
    uint32_t package = 0;
    for (RowId row = 0; row < rows.size(); ++row) {
      const std::string_view name = rows.name(row);
      const std::string_view number = whole_names[row] ? std::string_view() : TrailingNumber(name);
      // A function's name has no hyphen, so here the number is surely a suffix.
      if (!number.empty() && number != last_certain && !Contains(name, "/")) {
        certain_.Intern(number);
        last_certain = number;
      }
      if (row == 0 || rows.group(row) != rows.group(row - 1)) {
        package = packages_.Intern(rows.group(row));
      }
      if (package == common_.size()) common_.push_back(number);
      if (common_[package] != number) common_[package] = {};
    }
  }

  bool Ends(std::string_view name, std::string_view package) const {
    const std::string_view number = TrailingNumber(name);
    if (number.empty()) return false;
    if (!Contains(name, "/")) return true;
    const uint32_t id = packages_.Find(package);
    // Go writes no "-1".
    return certain_.Find(number) != kNoId ||
           (id != kNoId && common_[id] == number && number != "1");
  }

 private:
  NameTable certain_;
  NameTable packages_;
  std::vector<std::string_view> common_;  // By package: the number that ends all its names.
};

// The stems that stand for more than one printed name, as under -cpu 1,2,4.
class SharedStems {
 public:
  SharedStems() = default;
  SharedStems(const Rows& rows, const Suffixes& suffixes) {
    for (RowId row = 0; row < rows.size(); ++row) {
      const std::string_view name = rows.name(row);
      const bool suffixed = suffixes.Ends(name, rows.group(row));
      const RowId stem = stems_.FindOrAdd({suffixed ? Stem(name) : name, rows.group(row)});
      if (stem == only_names_.size()) only_names_.push_back(name);
      if (only_names_[stem] != name) only_names_[stem] = {};
      stem_of_.push_back(stem);
    }
  }

  // What the row is called.
  std::string_view NameOf(const Rows& rows, RowId row) const {
    const RowId stem = stem_of_[row];
    const std::string_view name = stems_.name(stem);
    // Under -cpu 1,40, "w-40" may be both a name that is kept and the stem of "w-40-40".
    const RowId outer = stems_.Find({Stem(name), rows.group(row)});
    const bool taken = outer != kNoRow && only_names_[outer].empty();
    return only_names_[stem].empty() || taken ? rows.name(row) : name;
  }

  bool IsShared(std::string_view stem, std::string_view package) const {
    const RowId found = stems_.Find({stem, package});
    return found != kNoRow && only_names_[found].empty();
  }

 private:
  Rows stems_;
  std::vector<std::string_view> only_names_;  // By stem; empty where there are several.
  std::vector<RowId> stem_of_;
};

// For rows of one name and package: the settings of each that are not common to all.
void KeepDistinctSettings(const Rows& rows, const std::vector<RowId>& namesakes,
                          std::map<RowId, std::string>& variants) {
  std::map<std::string_view, size_t> uses;
  for (const RowId row : namesakes) {
    for (const std::string_view setting : Split(rows.variant(row), '\n')) ++uses[setting];
  }
  for (const RowId row : namesakes) {
    std::vector<std::string_view> settings = Split(rows.variant(row), '\n');
    std::erase_if(settings, [&](std::string_view setting) {
      return setting.empty() || uses[setting] == namesakes.size();
    });
    variants[row] = Join(settings, " ");
  }
}

std::map<RowId, std::string> DistinctVariants(const Rows& rows) {
  std::map<RowId, std::string> variants;
  bool one_configuration = true;
  for (RowId row = 1; row < rows.size(); ++row) {
    one_configuration = one_configuration && rows.variant(row) == rows.variant(0);
  }
  if (one_configuration) return variants;
  Rows names;
  std::vector<std::vector<RowId>> rows_by_name;
  for (RowId row = 0; row < rows.size(); ++row) {
    const RowId name = names.FindOrAdd({rows.name(row), rows.group(row)});
    if (name == rows_by_name.size()) rows_by_name.emplace_back();
    rows_by_name[name].push_back(row);
  }
  for (const std::vector<RowId>& namesakes : rows_by_name) {
    if (namesakes.size() > 1) KeepDistinctSettings(rows, namesakes, variants);
  }
  return variants;
}

// The usual case, in which each row is called by its stem. Unset if two have the same.
std::optional<Rows> DistinctStems(const Rows& printed, const std::vector<bool>& whole_names,
                                  const Suffixes& suffixes) {
  Rows stems;
  stems.Reserve(printed.size(), printed.name_bytes());
  for (RowId row = 0; row < printed.size(); ++row) {
    const std::string_view name = printed.name(row);
    const bool suffixed = !whole_names[row] && suffixes.Ends(name, printed.group(row));
    stems.Append({suffixed ? Stem(name) : name, printed.group(row)});
  }
  if (!stems.Index().empty()) return std::nullopt;
  return stems;
}

Rows TellApart(const Rows& printed, const std::vector<bool>& whole_names,
               const SharedStems& stems) {
  const std::map<RowId, std::string> variants = DistinctVariants(printed);
  Rows settled;
  for (RowId row = 0; row < printed.size(); ++row) {
    const auto told = variants.find(row);
    const std::string_view variant = told == variants.end() ? std::string_view() : told->second;
    const Identity identity = {whole_names[row] ? printed.name(row) : stems.NameOf(printed, row),
                               printed.group(row), variant};
    // Columns are indexed by row, so no two rows may become one.
    if (settled.FindOrAdd(identity) == row) continue;
    for (size_t ordinal = row + 1; settled.size() == row; ++ordinal) {
      settled.FindOrAdd({identity.name, identity.group, WithOrdinal(variant, ordinal)});
    }
  }
  return settled;
}

}  // namespace

std::string_view TrailingNumber(std::string_view name) {
  size_t start = name.size();
  while (start > 0 && IsDigit(name[start - 1])) --start;
  return start > 1 && name[start - 1] == '-' ? name.substr(start) : std::string_view();
}

void NormalizeNames(Run& run, std::vector<bool> whole_names, std::vector<Failure> failures) {
  const Rows& printed = run.rows;
  whole_names.resize(printed.size());
  const Suffixes suffixes(printed, whole_names);
  std::optional<Rows> distinct = DistinctStems(printed, whole_names, suffixes);
  const SharedStems stems = distinct ? SharedStems() : SharedStems(printed, suffixes);
  Rows settled = distinct ? *std::move(distinct) : TellApart(printed, whole_names, stems);
  for (Failure& failure : failures) {
    std::string_view name = failure.name;
    if (settled.Find({name, failure.package}) == kNoRow && suffixes.Ends(name, failure.package) &&
        !stems.IsShared(Stem(name), failure.package)) {
      name = Stem(name);
    }
    run.flaws.push_back({settled.FindOrAdd({name, failure.package}), Flaw::kWholeRow,
                         std::move(failure.place), std::move(failure.cause)});
  }
  run.rows = std::move(settled);
}

}  // namespace noworse::go
