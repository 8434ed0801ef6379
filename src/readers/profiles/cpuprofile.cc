// V8's CPU profile, as `node --cpu-prof` and Chrome write it: a tree of nodes, and for each sample
// the id of the node that was running.

#include <cmath>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/text.h"
#include "io/json.h"
#include "readers/profiles/events.h"
#include "readers/profiles/formats.h"
#include "readers/profiles/profile_builder.h"
#include "readers/profiles/symbols.h"

namespace noworse {
namespace cpuprofile {
namespace {

absl::StatusOr<int64_t> CountOf(const Json& value) {
  constexpr double kLargest = 1e15;
  ASSIGN_OR_RETURN(const double number, value.Number());
  if (number >= 0 && number <= kLargest && number == std::floor(number))
    return static_cast<int64_t>(number);
  return value.Expected("a whole number");
}

class Parser {
 public:
  explicit Parser(std::string_view path) : profile_(path) {}

  absl::Status Read(const Json& document) {
    if (std::exchange(has_read_, true))
      return document.Fail("a second profile; give each its own file");
    // The inspector protocol wraps the profile.
    const Json profile = document["profile"].is_object() ? document["profile"] : document;
    const Json samples = profile["samples"];
    counts_hits_ = !samples.is_array() || samples.Items()->empty();
    // The older layout nests its nodes under "head".
    ASSIGN_OR_RETURN(const Json root,
                     profile["head"].present() ? profile["head"] : ListNodes(profile["nodes"]));
    RETURN_IF_ERROR(AddNodes(root));
    if (counts_hits_) return absl::OkStatus();
    ASSIGN_OR_RETURN(const JsonRange ids, samples.Items());
    for (const Json sample : ids) {
      ASSIGN_OR_RETURN(const int64_t id, CountOf(sample));
      const auto found = placed_.find(id);
      if (found == placed_.end())
        return sample.Fail("a sample of node %d, which is not in the tree", id);
      AddSamples(found->second, 1);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Run> Finish(std::string_view path, const ReadOptions& options) && {
    RETURN_IF_ERROR(EventChoice(options.event).Conclude(path, profile_.run()));
    return std::move(profile_).FinishFromStacks({.samples = samples_}, std::move(stacks_),
                                                std::nullopt);
  }

 private:
  struct Pending {
    Json node;
    NodeId parent;
  };

  // Returns the root. Nodes name their children, or else their parent.
  absl::StatusOr<Json> ListNodes(const Json& list) {
    ASSIGN_OR_RETURN(const JsonRange nodes, list.Items());
    if (nodes.empty()) return list.Expected("at least one node");
    for (const Json node : nodes) {
      ASSIGN_OR_RETURN(const int64_t id, CountOf(node["id"]));
      if (!listed_.try_emplace(id, node).second)
        return node.Fail("a second node with the id %d", id);
      if (!node["parent"].present()) continue;
      ASSIGN_OR_RETURN(const int64_t parent, CountOf(node["parent"]));
      children_[parent].push_back(node);
    }
    return *nodes.begin();
  }

  absl::Status AddNodes(const Json& root) {
    for (pending_ = {{root, kNoNode}}; !pending_.empty();) {
      const auto [node, parent] = pending_.back();
      pending_.pop_back();
      ASSIGN_OR_RETURN(const int64_t id, CountOf(node["id"]));
      NodeId place = kRootNode;
      if (parent != kNoNode) {
        ASSIGN_OR_RETURN(const RowId symbol, SymbolOf(node));
        place = stacks_.Child(parent, symbol);
      }
      if (!placed_.try_emplace(id, place).second)
        return node.Fail("node %d is reached twice, so the nodes are no tree", id);
      if (counts_hits_ && node["hitCount"].present()) {
        ASSIGN_OR_RETURN(const int64_t hits, CountOf(node["hitCount"]));
        AddSamples(place, static_cast<double>(hits));
      }
      RETURN_IF_ERROR(QueueChildren(node, id, place));
    }
    return absl::OkStatus();
  }

  absl::Status QueueChildren(const Json& node, int64_t id, NodeId place) {
    if (!node["children"].present()) {
      const auto found = children_.find(id);
      if (found == children_.end()) return absl::OkStatus();
      for (const Json& child : found->second) pending_.push_back({child, place});
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const JsonRange children, node["children"].Items());
    for (const Json child : children) {
      if (child.is_object()) {
        pending_.push_back({child, place});
        continue;
      }
      ASSIGN_OR_RETURN(const int64_t child_id, CountOf(child));
      const auto found = listed_.find(child_id);
      if (found == listed_.end())
        return child.Fail("the child %d is not among the nodes", child_id);
      pending_.push_back({found->second, place});
    }
    return absl::OkStatus();
  }

  absl::StatusOr<RowId> SymbolOf(const Json& node) {
    const Json frame = node["callFrame"].present() ? node["callFrame"] : node;
    ASSIGN_OR_RETURN(const std::string_view name, frame["functionName"].String());
    if (!name.empty()) return profile_.run().Row({.name = name});
    return profile_.run().Row(
        {.name = "(anonymous)", .variant = StableObject(frame["url"].text())});
  }

  void AddSamples(NodeId node, double count) {
    if (count == 0) return;
    if (node == kRootNode) node = stacks_.Child(kRootNode, profile_.Symbol("(root)"));
    stacks_.AddWeight(node, count);
    samples_ += count;
  }

  ProfileBuilder profile_;
  CallTreeBuilder stacks_;
  double samples_ = 0;
  bool has_read_ = false;
  bool counts_hits_ = false;  // The file lists no samples.
  absl::flat_hash_map<int64_t, Json> listed_;
  absl::flat_hash_map<int64_t, std::vector<Json>> children_;
  absl::flat_hash_map<int64_t, NodeId> placed_;
  std::vector<Pending> pending_;
};

}  // namespace
}  // namespace cpuprofile

bool IsCpuProfile(std::string_view head) {
  head = SkipToJson(head);
  // A heap profile has the same tree, with sizes instead of hits.
  return HasJsonKey(head, "functionName") && !HasJsonKey(head, "selfSize") &&
         (HasJsonKey(head, "nodes", "[") || HasJsonKey(head, "head", "{"));
}

absl::StatusOr<Run> ReadCpuProfile(Input& input, const ReadOptions& options) {
  cpuprofile::Parser parser(input.path());
  RETURN_IF_ERROR(
      VisitJson(input, "functionName", [&](Json document) { return parser.Read(document); }));
  return std::move(parser).Finish(input.path(), options);
}

}  // namespace noworse
