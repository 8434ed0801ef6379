#include "render/text/tree.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "model/units.h"
#include "render/wording.h"

namespace noworse::text_tree {
namespace {

constexpr size_t kNone = SIZE_MAX;

struct Node {
  const TreeFrame* frame = nullptr;
  size_t parent = kNone;
  double own_gain = 0;        // What its callees do not account for, in points.
  double largest_gain = 0;    // Here or below.
  double largest_change = 0;  // Likewise, in either direction.
  std::vector<size_t> shown_callees;
};

std::vector<Node> NodesOf(std::span<const TreeFrame> frames) {
  std::vector<Node> nodes;
  std::vector<size_t> callers;
  for (const TreeFrame& frame : frames) {
    callers.resize(std::min<size_t>(frame.depth, callers.size()));
    const double difference = frame.current - frame.baseline;
    const double gain = std::isfinite(difference) ? difference : 0;
    if (!callers.empty()) nodes[callers.back()].own_gain -= gain;
    nodes.push_back({.frame = &frame,
                     .parent = callers.empty() ? kNone : callers.back(),
                     .own_gain = gain,
                     .largest_gain = gain,
                     .largest_change = std::abs(gain)});
    callers.push_back(nodes.size() - 1);
  }
  for (size_t i = nodes.size(); i-- > 0;) {
    if (nodes[i].parent == kNone) continue;
    Node& caller = nodes[nodes[i].parent];
    caller.largest_gain = std::max(caller.largest_gain, nodes[i].largest_gain);
    caller.largest_change = std::max(caller.largest_change, nodes[i].largest_change);
  }
  return nodes;
}

// A branch is shown if its change is among the largest, and a fair part of the largest one.
double LeastChangeToShow(std::span<const Node> nodes) {
  constexpr size_t kUsualFrames = 60;
  constexpr double kPartOfLargest = 0.2;
  constexpr double kLeastPoints = 0.005;
  std::vector<double> changes;
  for (const Node& node : nodes) changes.push_back(node.largest_change);
  std::ranges::sort(changes, std::greater());
  return std::max({kLeastPoints, changes[0] * kPartOfLargest,
                   changes.size() > kUsualFrames ? changes[kUsualFrames] : 0});
}

// Links each shown node to its caller, the branch that gained most first. Returns the outermost.
std::vector<size_t> Choose(std::span<Node> nodes, double least_change) {
  std::vector<size_t> shown;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].largest_change >= least_change) shown.push_back(i);
  }
  std::ranges::stable_sort(shown, std::greater(), [&](size_t i) { return nodes[i].largest_gain; });
  std::vector<size_t> outermost;
  for (const size_t i : shown) {
    (nodes[i].parent == kNone ? outermost : nodes[nodes[i].parent].shown_callees).push_back(i);
  }
  return outermost;
}

void PrintFrame(const TreeFrame& frame, const std::string& guide, bool gain_enters,
                Terminal& terminal) {
  constexpr size_t kLeastNameWidth = 24;
  const double change = frame.current - frame.baseline;
  const bool changed = std::abs(change) >= 0.005;
  const std::string shares = absl::StrFormat("%8s %8s ", FormatValue(frame.baseline, kPercent),
                                             FormatValue(frame.current, kPercent));
  const std::string points =
      absl::StrFormat("%9s  ", changed ? absl::StrFormat("%+.2fpt", change) : "");
  const std::string mark = gain_enters ? " ← grew here" : "";
  const size_t used = shares.size() + points.size() + DisplayWidth(guide) + DisplayWidth(mark);
  const size_t room =
      terminal.width() == 0 ? 0 : std::max(terminal.width(), used + kLeastNameWidth) - used;
  terminal.Line({{shares},
                 {points, change > 0 ? Style::kRed : Style::kGreen},
                 {guide, Style::kDim},
                 {Shortened(Printable(BriefSymbol(frame.name)), room),
                  gain_enters ? Style::kBold : Style::kPlain},
                 {mark, Style::kRed}});
}

// As perf does, an only callee stands right under its caller, so that deep stacks stay narrow.
// Returns how many frames it printed.
size_t PrintNodes(std::span<const Node> nodes, std::span<const size_t> outermost,
                  Terminal& terminal) {
  constexpr size_t kLongestGuideBytes = 200;
  constexpr double kLeastMarkedPoints = 1;
  const double least_marked =
      std::max(kLeastMarkedPoints, std::ranges::max(nodes, {}, &Node::own_gain).own_gain / 2);
  struct Pending {
    size_t node;
    std::string guide;
    std::string guide_below;
  };
  std::vector<Pending> pending;
  for (size_t i = outermost.size(); i-- > 0;) pending.push_back({outermost[i], "• ", "  "});
  size_t count = 0;
  for (; !pending.empty(); ++count) {
    const auto [index, guide, below] = std::move(pending.back());
    pending.pop_back();
    const Node& node = nodes[index];
    const bool marked =
        std::min(node.own_gain, node.frame->current - node.frame->baseline) >= least_marked;
    PrintFrame(*node.frame, guide, marked, terminal);
    const bool forks = node.shown_callees.size() > 1 && below.size() < kLongestGuideBytes;
    for (size_t i = node.shown_callees.size(); i-- > 0;) {
      Pending& callee = pending.emplace_back(Pending{node.shown_callees[i], below, below});
      if (!forks) continue;
      const bool last = i + 1 == node.shown_callees.size();
      callee.guide += last ? "└ " : "├ ";
      callee.guide_below += last ? "  " : "│ ";
    }
  }
  return count;
}

void PrintTree(const ProfileSummary& profile, bool all, Terminal& terminal) {
  const std::vector<TreeFrame> frames = all ? profile.tree : WithoutEntryFrames(profile.tree);
  std::vector<Node> nodes = NodesOf(frames);
  const std::vector<size_t> outermost = Choose(nodes, all ? 0 : LeastChangeToShow(nodes));
  if (outermost.empty()) {
    terminal.Line({{"  no call path changed", Style::kDim}});
    return;
  }
  terminal.Line({{"baseline      new    change  callers above callees", Style::kDim}});
  terminal.More(nodes.size() - PrintNodes(nodes, outermost, terminal));
}

}  // namespace
}  // namespace noworse::text_tree

namespace noworse {

void PrintCallTrees(const Report& report, bool all, Terminal& terminal) {
  bool any = false;
  for (const SourceSummary& source : report.sources) {
    for (const ProfileSummary& profile : source.profiles) {
      if (profile.tree.empty()) continue;
      any = true;
      std::string title = "Call tree";
      if (report.sources.size() > 1) title += Cat(" of ", OnTestbed(source.name, source.testbed));
      if (!profile.group.empty()) title += Cat(" (", profile.group, ")");
      terminal.Gap();
      terminal.Line({{title, Style::kBold}});
      text_tree::PrintTree(profile, all, terminal);
    }
  }
  if (any || report.verdict == Verdict::kError) return;
  terminal.Gap();
  terminal.Line({{"No call tree: these files hold no call paths.", Style::kDim}});
}

}  // namespace noworse
