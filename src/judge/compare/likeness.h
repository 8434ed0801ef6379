#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/run.h"

// Tells whether two rows with different names are one function, benchmark or symbol.
namespace noworse {

// A file's name with a mark in place of its content hash, as in "app-1b2c3d4e.js". Empty if it has
// none.
std::string WithoutContentHash(std::string_view name);

class Likeness {
 public:
  Likeness(const Run& baseline, const Run& current);

  static Kind KindOf(const Run& run, RowId row);
  // False for a symbol with too small a share, or too few samples, to be recognised by it.
  static bool IsNotable(const Run& run, RowId row);

  // 0 for equal code metrics; each one that differs adds up to 1.
  double Distance(RowId old, RowId row) const;

  // A function's metrics as a key, or nothing if unrelated functions could well share them. Less is
  // asked of functions that are also in the same file.
  std::string Fingerprint(const Run& run, RowId row, bool same_group) const;

  // `alone`: nothing else was added or removed.
  bool LooksRenamed(RowId old, RowId row, bool alone) const;
  // Whether two functions of one file have like names, whatever their values.
  bool IsNamedAlike(RowId old, RowId row) const;

 private:
  struct SharedColumn {
    const Column* baseline;
    const Column* current;
  };

  bool FunctionLooksRenamed(RowId old, RowId row) const;
  bool SymbolLooksRenamed(RowId old, RowId row) const;
  std::string_view MainCaller(const Run& run, RowId row) const;

  const Run& baseline_;
  const Run& current_;
  std::vector<SharedColumn> columns_;  // The code metrics with a direction that both sides have.
  mutable std::map<const Run*, std::vector<RowId>> main_callers_;
};

}  // namespace noworse
