#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/names.h"
#include "readers/profiles/profile_builder.h"

// One event's table in `perf report`, as it is printed. Shares are held in hundredths of a percent:
// whole numbers, which add up the same in any order.
namespace noworse::perf_report {

inline constexpr double kPercent = 100;
inline constexpr double kWhole = 100 * kPercent;

// A frame of a call graph. A graph's nodes are in the order printed, so each is followed by those
// beneath it.
struct GraphNode {
  static constexpr double kAsParent = -1;

  uint32_t parent = kNoId;    // In Table::nodes; kNoId at the top of a graph.
  uint32_t name = 0;          // In Table::names.
  double weight = kAsParent;  // The printed figure, until ResolveWeights() makes it a share.
};

// A row: one symbol in one command and object.
struct Entry {
  uint32_t name = 0;  // In Table::names.
  RowId row = kNoRow;
  double self = 0;
  double total = 0;    // As `self` in a table with no Children column.
  double samples = 0;  // With -n.
  uint32_t first_node = 0;
  uint32_t end_node = 0;
};

struct Table {
  NameTable names;  // As printed, so that the clones of a function are still apart.
  std::vector<Entry> entries;
  std::vector<GraphNode> nodes;
  std::vector<RowId> rows;  // By name, once MakeRun() has found them.
  bool has_totals = false;
  bool flat = false;                // Each graph is a list of whole chains.
  bool fractal = false;             // Each figure of a graph is a share of its parent.
  bool figures_are_counts = false;  // The graphs give samples or periods, not percentages.
  bool symbol_comes_first = false;  // Under --sort sym, perf leaves out a graph's first frame.

  // From the title and the headings.
  std::string event;
  size_t events = 1;   // In the event's group.
  double samples = 0;  // Of the whole group, rounded.
  std::optional<double> event_count;
  size_t last_column_width = 0;
  bool has_symbols = true;
  bool has_self = true;
  bool nested = false;        // --hierarchy.
  bool counts_twice = false;  // It is sorted by a Field::kPlace, which spoils totals and graphs.
  bool may_be_cut = false;    // It lacks its ending, and its sums cannot show that no row is lost.

  std::span<const GraphNode> GraphOf(const Entry& entry) const {
    return std::span(nodes).subspan(entry.first_node, entry.end_node - entry.first_node);
  }
  bool HasItselfAtTop(const Entry& entry) const {
    return std::ranges::any_of(GraphOf(entry), [&](const GraphNode& node) {
      return node.parent == kNoId && node.name == entry.name;
    });
  }
};

// How much of the recording a table's rows account for.
struct Coverage {
  explicit Coverage(const Table& table) {
    for (const Entry& entry : table.entries) {
      self_sum += entry.self;
      smallest = std::min(smallest, entry.total);
      rounding += 0.5;
    }
  }
  // Whether rows are missing that might matter.
  bool is_partial() const { return smallest > 0 && self_sum + rounding < kWhole; }

  double self_sum = 0;
  double smallest = kWhole;  // Of the figure by which perf sorts and cuts rows.
  double rounding = 0;       // How far from the whole the sum of a complete table may be.
};

// Adds up each symbol's entries, whose rows are those of `builder`, and joins their graphs.
absl::StatusOr<Run> MakeRun(Table table, ProfileBuilder builder, int jobs);

}  // namespace noworse::perf_report
