#include "store/format/read_profile.h"

#include <cmath>
#include <utility>

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "io/numbers.h"

namespace noworse::format_read {

absl::Status ProfileReader::Read(Profile& profile) {
  RETURN_IF_ERROR(lines_.ReadText("@profile", profile.group));
  profile.complete_stacks = lines_.Skip("@stacks\tcomplete");
  if (!profile.complete_stacks && !lines_.Skip("@stacks\tpartial"))
    return lines_.Expected("@stacks");
  RETURN_IF_ERROR(lines_.ReadText("@event", profile.event));
  RETURN_IF_ERROR(lines_.ReadText("@advice-for-totals", profile.advice_for_totals));
  RETURN_IF_ERROR(lines_.ReadText("@advice-for-paths", profile.advice_for_paths));
  RETURN_IF_ERROR(lines_.ReadAmount("@cut-below", profile.cut_below_percent));
  RETURN_IF_ERROR(lines_.ReadAmount("@samples", profile.samples));
  RETURN_IF_ERROR(lines_.ReadAmount("@whole", profile.whole));
  RETURN_IF_ERROR(ReadTree("@tree", profile.group, profile.tree));
  return ReadTree("@callees", profile.group, profile.callees);
}

absl::Status ProfileReader::ReadTree(std::string_view directive, std::string_view group,
                                     CallTree& tree) {
  if (std::string_view rest; !lines_.IsDirective(directive, rest)) return absl::OkStatus();
  RETURN_IF_ERROR(lines_.ReadAmount(directive, tree.weight[kRootNode]));
  std::vector<NodeId> path = {kRootNode};
  for (; lines_.line().starts_with('\t'); lines_.Advance()) {
    std::string_view rest = lines_.line().substr(1);
    const uint64_t depth = ParseUnsigned(ConsumeUntil(rest, '\t')).value_or(0);
    double weight = 0;
    Identity identity;
    if (depth == 0 || depth > path.size() || !ConsumeValue(rest, '\t', weight) ||
        !std::isfinite(weight) || !lines_.ParseIdentity(rest, group, identity)) {
      return lines_.Expected("a frame's depth, weight and name");
    }
    const RowId symbol = rows_.Find(identity);
    if (symbol == kNoRow) return lines_.Expected("a frame that has a row above");
    if (depth < path.size() && tree.symbol[path[depth]] >= symbol) {
      return lines_.Expected("a caller's frames in the order of their rows");
    }
    if (tree.size() > limits::kCallTreeNodes) return lines_.Expected("fewer frames");
    if (tree.size() == kManyEntries) ReserveNodes(tree);
    path.resize(depth);
    tree.parent.push_back(path.back());
    path.push_back(static_cast<NodeId>(tree.symbol.size()));
    tree.symbol.push_back(symbol);
    tree.weight.push_back(weight);
  }
  return absl::OkStatus();
}

void ProfileReader::ReserveNodes(CallTree& tree) {
  constexpr size_t kLeastNodeBytes = 12;
  if (std::exchange(reserved_nodes_, true)) return;
  const size_t nodes =
      std::min<size_t>(lines_.input().size_hint() / kLeastNodeBytes, limits::kCallTreeNodes);
  ReserveLarge(tree.parent, nodes);
  ReserveLarge(tree.symbol, nodes);
  ReserveLarge(tree.weight, nodes);
}

}  // namespace noworse::format_read
