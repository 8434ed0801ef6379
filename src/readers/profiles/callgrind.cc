// Callgrind's format, which Cachegrind and Xdebug write too. It has calls but no stacks, so call
// paths are estimated. https://valgrind.org/docs/manual/cl-format.html

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "io/lines.h"
#include "model/call_tree.h"
#include "model/profile.h"
#include "readers/profiles/events.h"
#include "readers/profiles/formats.h"
#include "readers/profiles/profile_builder.h"
#include "readers/profiles/symbols.h"

namespace noworse {
namespace callgrind {
namespace {

// Costs by function and by call, as callgrind gives them: there are no stacks.
struct CallGraph {
  struct Function {
    RowId row = kNoRow;  // Several functions may share one.
    double self = 0;
    // An inner level of a recursion, whose cost the outermost level's calls already hold.
    bool reentered = false;
  };
  struct Call {
    uint32_t caller = 0;  // In `functions`.
    uint32_t callee = 0;
    double cost = 0;
  };

  std::vector<Function> functions;
  std::vector<Call> calls;
};

// Unfolds a graph, which may have cycles and exponentially many paths, into a tree of bounded size.
class Unfolder {
 public:
  explicit Unfolder(const CallGraph& graph)
      : graph_(graph),
        starts_(graph.functions.size() + 1),
        spent_(graph.functions.size()),
        received_(graph.functions.size()),
        on_path_(graph.functions.size()) {
    for (size_t i = 0; i < spent_.size(); ++i) spent_[i] = graph.functions[i].self;
    for (const CallGraph::Call& call : graph.calls) {
      if (call.caller == call.callee) continue;
      calls_.push_back(call);
      ++starts_[call.caller + 1];
      spent_[call.caller] += call.cost;
      received_[call.callee] += call.cost;
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::ranges::sort(
        calls_, {}, [](const CallGraph::Call& call) { return std::pair(call.caller, -call.cost); });
  }

  double spent(uint32_t function) const { return spent_[function]; }
  double received(uint32_t function) const { return received_[function]; }

  // `weight_at_top` gives what each function has as a child of the root. The smallest path that is
  // kept grows until the work fits, so the result does not depend on the order of the file.
  CallTreeBuilder Unfold(const std::function<double(uint32_t)>& weight_at_top, double whole) {
    constexpr double kSmallestShare = 1e-4;
    constexpr size_t kSpareSteps = size_t{1} << 18;
    for (smallest_ = whole * kSmallestShare;; smallest_ *= 4) {
      CallTreeBuilder tree;
      steps_left_ = static_cast<int64_t>(kSpareSteps + calls_.size());
      for (uint32_t function = 0; function < spent_.size() && steps_left_ >= 0; ++function) {
        const double weight = weight_at_top(function);
        if (weight > 0) Add(function, weight, kRootNode, 0, tree);
      }
      if (steps_left_ >= 0) return tree;
    }
  }

 private:
  void Add(uint32_t function, double weight, NodeId parent, int depth, CallTreeBuilder& tree) {
    constexpr int kDeepest = 500;
    const NodeId node = tree.Child(parent, graph_.functions[function].row);
    tree.AddWeight(node, weight);
    if (depth == kDeepest) return;
    on_path_[function] = true;
    for (size_t i = starts_[function]; i < starts_[function + 1] && steps_left_ >= 0; ++i) {
      const CallGraph::Call& call = calls_[i];
      const double share = weight == spent_[function]
                               ? call.cost
                               : std::floor(call.cost * weight / spent_[function]);
      if (!(share > 0) || (depth > 0 && share < smallest_)) break;
      --steps_left_;
      if (!on_path_[call.callee]) Add(call.callee, share, node, depth + 1, tree);
    }
    on_path_[function] = false;
  }

  const CallGraph& graph_;
  std::vector<CallGraph::Call> calls_;  // By caller, the dearest first.
  std::vector<size_t> starts_;
  std::vector<double> spent_;
  std::vector<double> received_;
  std::vector<bool> on_path_;
  double smallest_ = 0;
  int64_t steps_left_ = 0;
};

// The total cost of each row. `whole` is the sum of the functions' own costs.
std::vector<double> TotalCosts(const CallGraph& graph, size_t rows, double whole) {
  std::vector<double> totals(rows);
  std::vector<double> own(rows);
  for (const CallGraph::Function& function : graph.functions) {
    own[function.row] += function.self;
    if (!function.reentered) totals[function.row] += function.self;
  }
  for (const CallGraph::Call& call : graph.calls) {
    const CallGraph::Function& caller = graph.functions[call.caller];
    const CallGraph::Function& callee = graph.functions[call.callee];
    const bool counted_by_callee = callee.row == caller.row && !callee.reentered;
    if (!caller.reentered && !counted_by_callee) totals[caller.row] += call.cost;
  }
  for (size_t row = 0; row < rows; ++row)
    totals[row] = std::max(own[row], std::min(totals[row], whole));
  return totals;
}

// Fills the profile's tree and callees, assuming that a function spends its cost alike whoever
// calls it. A function's direct calls are exact; deeper ones are estimates, and the smallest are
// left out.
absl::Status EstimateCallPaths(const CallGraph& graph, const std::vector<double>& totals,
                               std::string_view path, Profile& profile) {
  Unfolder unfolder(graph);
  const auto uncalled = [&](uint32_t function) {
    return graph.functions[function].reentered
               ? 0
               : unfolder.spent(function) - unfolder.received(function);
  };
  ASSIGN_OR_RETURN(profile.tree,
                   unfolder.Unfold(uncalled, profile.whole).FinishFromInclusiveWeights(path));

  // A part that the compiler split off is already unfolded beneath the function that calls it.
  std::vector<double> from_own_symbol(graph.functions.size());
  for (const auto& [caller, callee, cost] : graph.calls) {
    if (caller != callee && graph.functions[caller].row == graph.functions[callee].row)
      from_own_symbol[callee] += cost;
  }
  const auto outermost = [&](uint32_t function) {
    const CallGraph::Function& known = graph.functions[function];
    const double spent = unfolder.spent(function);
    return known.reentered || spent == known.self ? 0 : spent - from_own_symbol[function];
  };
  ASSIGN_OR_RETURN(profile.callees,
                   unfolder.Unfold(outermost, profile.whole).FinishFromInclusiveWeights(path));
  CallTree& callees = profile.callees;
  for (NodeId node = 1; node < callees.size(); ++node) {
    if (callees.parent[node] == kRootNode) callees.weight[node] = totals[callees.symbol[node]];
  }
  callees.weight[kRootNode] = profile.whole;
  return absl::OkStatus();
}

// Names that are given once as "(12) name", and elsewhere as "(12)". A number may be used before it
// is given its name, so an id has its text only once the whole file is read.
class CompressedNames {
 public:
  uint32_t Resolve(std::string_view text) {
    std::string_view name = text;
    const std::optional<uint64_t> number =
        ConsumePrefix(name, "(") ? ParseUnsigned(ConsumeUntil(name, ')')) : std::nullopt;
    if (!number) return names_.Intern(text);
    name = Trim(name);
    const auto [entry, fresh] = ids_.try_emplace(*number);
    uint32_t& id = entry->second;
    if (name.empty()) {
      if (fresh) early_[id = names_.Intern(text)] = kNoId;
    } else if (!fresh && IsAwaited(id)) {
      early_[id] = names_.Intern(name);
    } else {
      id = names_.Intern(name);
    }
    return id;
  }

  // Whether the id is of a number that has no name so far.
  bool IsAwaited(uint32_t id) const {
    const auto early = early_.find(id);
    return early != early_.end() && early->second == kNoId;
  }
  // Empty for kNoId, and for a number with no name.
  std::string_view operator[](uint32_t id) const {
    if (const auto early = early_.find(id); early != early_.end()) id = early->second;
    return id == kNoId ? "" : names_[id];
  }
  bool full() const {
    return ids_.size() + names_.size() > limits::kRows || names_.bytes() > limits::kNameBytes;
  }

 private:
  NameTable names_;
  absl::flat_hash_map<uint64_t, uint32_t> ids_;
  // For each number that was used before it had a name: the id of that name, or kNoId.
  absl::flat_hash_map<uint32_t, uint32_t> early_;
};

bool IsCostLine(std::string_view line) {
  return IsDigit(line[0]) || line[0] == '+' || line[0] == '-' || line[0] == '*';
}

// Removes what callgrind appends: "'2" for the second level of a recursion, "'caller" under
// --separate-callers. Returns whether there was a level.
bool ConsumeContext(std::string_view& name) {
  for (size_t mark = name.find('\''); mark != std::string_view::npos;
       mark = name.find('\'', mark + 1)) {
    // A Rust lifetime or an OCaml name may hold an apostrophe too.
    if (mark == 0 || mark + 1 == name.size() || Contains("<& ", name.substr(mark - 1, 1))) continue;
    std::string_view context = name.substr(mark + 1);
    if (context[0] == '_' && AllDigits(context.substr(1))) continue;
    name = name.substr(0, mark);
    return AllDigits(ConsumeUntil(context, '\''));
  }
  return false;
}

class Parser {
 public:
  Parser(Input& input, const ReadOptions& options)
      : input_(input),
        lines_(input),
        events_(options.event),
        profile_(input.path(), Parameters::kKeep) {}

  absl::StatusOr<Run> Read() && {
    for (std::string_view line; lines_.Next(line);) {
      line = Trim(line);
      if (!line.empty() && line[0] != '#') RETURN_IF_ERROR(ReadLine(line));
    }
    RETURN_IF_ERROR(lines_.status());
    if (in_call_ || !awaited_end_.empty()) {
      return lines_.Fail("the file is cut off: it ends before %s; write it again",
                         in_call_ ? "the cost of a call" : Cat("its \"", awaited_end_, ":\" line"));
    }
    RETURN_IF_ERROR(NameFunctions());
    if (profile_.run().full()) return std::move(profile_.run()).Finish();

    // Xdebug and --collect-systime measure time, which is not exact.
    SymbolWeights weights = {.self = std::vector<double>(profile_.run().rows().size()),
                             .sampled = Contains(Lower(events_.chosen()), "time")};
    Profile profile = {.event = events_.chosen(), .whole = 0};
    for (const CallGraph::Function& function : graph_.functions) {
      weights.self[function.row] += function.self;
      profile.whole += function.self;
    }
    weights.cost = profile.whole;
    if (graph_.calls.empty()) {
      profile.advice_for_totals = profile.advice_for_paths =
          "record with `valgrind --tool=callgrind`";
    } else if (profile.whole > 0) {
      weights.total = TotalCosts(graph_, weights.self.size(), profile.whole);
      RETURN_IF_ERROR(EstimateCallPaths(graph_, weights.total, input_.path(), profile));
    }
    return std::move(profile_).Finish(std::move(profile), weights);
  }

 private:
  absl::Status ReadLine(std::string_view line) {
    const bool in_body = event_count_ > 0 && !ended_;
    if (in_body && IsCostLine(line)) return ReadCost(line);
    if (in_call_) return lines_.Fail("expected the cost of the call above, found %s", Quoted(line));
    const size_t mark = line.find_first_of("=: ");
    if (mark != std::string_view::npos && line[mark] != ' ') {
      const std::string_view key = line.substr(0, mark);
      const std::string_view value = Trim(line.substr(mark + 1));
      if (line[mark] == ':') return ReadHeading(key, value);
      if (event_count_ > 0) return ReadName(key, value);
    }
    // A log may come before the profile, or after it.
    if (!in_body) return absl::OkStatus();
    return lines_.Fail("expected a name or a cost, found %s", Quoted(line));
  }

  absl::Status ReadHeading(std::string_view key, std::string_view value) {
    if (key == "creator") {
      from_callgrind_ = value.starts_with("callgrind");
      if (from_callgrind_) awaited_end_ = "totals";
    } else if (key == "desc" && !from_callgrind_ && value.starts_with("I1 cache")) {
      awaited_end_ = "summary";  // Cachegrind's comes last.
    } else if (key == "positions") {
      position_count_ = Words(value).size();
    } else if (key == "events") {
      const std::vector<std::string_view> events = Words(value);
      event_count_ = events.size();
      event_ = events_.AcceptOneOf(events);
      ended_ = false;
      if (from_callgrind_) awaited_end_ = "totals";
      return events_.Conclude(input_.path(), profile_.run());
    } else if (key == "totals" || (key == "summary" && function_ != kNoId && !from_callgrind_)) {
      ended_ = true;
      awaited_end_ = {};
    }
    return absl::OkStatus();
  }

  absl::Status ReadName(std::string_view key, std::string_view value) {
    if (key == "calls") {
      in_call_ = true;
      return callee_ != kNoId ? absl::OkStatus()
                              : lines_.Fail("a call with no cfn= line before it");
    }
    const bool is_object = key == "ob" || key == "cob";
    if (!is_object && key != "fn" && key != "cfn" && key != "jfn") return absl::OkStatus();
    CompressedNames& names = is_object ? objects_ : names_;
    const uint32_t name = names.Resolve(value);
    if (names.full() || functions_.size() > limits::kRows || calls_.size() > limits::kRows) {
      return lines_.Fail("more than %s functions or calls, which is the limit",
                         WithThousands(limits::kRows));
    }
    if (key == "ob") object_ = name;
    if (key == "cob") callee_object_ = name;
    if (key == "fn") {
      function_ = Function(name, object_);
      ended_ = false;
    }
    if (key == "cfn")
      callee_ = Function(name, std::exchange(callee_object_, std::nullopt).value_or(object_));
    return absl::OkStatus();
  }

  uint32_t Function(uint32_t name, uint32_t object) {
    const auto [entry, fresh] = functions_.try_emplace({name, object}, graph_.functions.size());
    if (fresh) {
      graph_.functions.emplace_back();
      mentions_.push_back({name, object, lines_.number()});
    }
    return entry->second;
  }

  // An object only tells unnamed code apart, so it may stay without a name. A function may not.
  absl::Status NameFunctions() {
    for (size_t i = 0; i < mentions_.size(); ++i) {
      const Mention& mention = mentions_[i];
      if (names_.IsAwaited(mention.name)) {
        return Error("%s:%d: this function's number is never given a name", input_.path(),
                     mention.line);
      }
      const double self = graph_.functions[i].self;
      graph_.functions[i] = Describe(mention.name, mention.object);
      graph_.functions[i].self = self;
    }
    return absl::OkStatus();
  }

  // Each name and object is looked at once, however many pairs of them there are.
  CallGraph::Function Describe(uint32_t name, uint32_t object) {
    const auto [named, new_name] = by_name_.try_emplace(name);
    if (new_name) {
      std::string_view symbol = names_[name];
      named->second.reentered = ConsumeContext(symbol);
      if (!IsUnnamed(symbol)) named->second.row = profile_.Symbol(symbol);
    }
    if (named->second.row != kNoRow) return named->second;
    const auto [unnamed, new_object] = unnamed_rows_.try_emplace(object);
    if (new_object) unnamed->second = profile_.Symbol(kUnknownSymbol, objects_[object]);
    return {.row = unnamed->second, .reentered = named->second.reentered};
  }

  absl::Status ReadCost(std::string_view line) {
    if (function_ == kNoId) return lines_.Fail("a cost with no fn= line before it");
    std::string_view rest = line;
    for (size_t i = 0; i < position_count_ + event_ && !rest.empty(); ++i) ConsumeWord(rest);
    std::string_view word = ConsumeWord(rest);  // Zeros at the end are left out.
    const int base = ConsumePrefix(word, "0x") ? 16 : 10;
    const std::optional<uint64_t> cost =
        word.empty() || word == "." ? 0 : ParseUnsigned(word, base);
    if (!cost)
      return lines_.Fail("expected a cost of %s, found %s", events_.chosen(), Quoted(word));
    const double counted = event_ < event_count_ ? static_cast<double>(*cost) : 0;
    if (std::exchange(in_call_, false)) {
      const auto [entry, fresh] = calls_.try_emplace({function_, callee_}, graph_.calls.size());
      if (fresh) graph_.calls.push_back({function_, callee_});
      graph_.calls[entry->second].cost += counted;
    } else {
      graph_.functions[function_].self += counted;
    }
    return absl::OkStatus();
  }

  // Where a function first appears.
  struct Mention {
    uint32_t name;
    uint32_t object;
    size_t line;
  };
  using IndexByPair = absl::flat_hash_map<std::pair<uint32_t, uint32_t>, uint32_t>;

  Input& input_;
  LineReader lines_;
  EventChoice events_;
  ProfileBuilder profile_;
  CallGraph graph_;
  CompressedNames names_;
  CompressedNames objects_;
  std::vector<Mention> mentions_;  // By function.
  IndexByPair functions_;          // By name and object.
  IndexByPair calls_;              // By caller and callee.
  absl::flat_hash_map<uint32_t, CallGraph::Function> by_name_;
  absl::flat_hash_map<uint32_t, RowId> unnamed_rows_;  // By object.

  size_t position_count_ = 1;
  size_t event_count_ = 0;
  size_t event_ = 0;
  bool from_callgrind_ = false;
  std::string_view awaited_end_;
  bool ended_ = false;

  uint32_t object_ = kNoId;
  uint32_t function_ = kNoId;
  std::optional<uint32_t> callee_object_;
  uint32_t callee_ = kNoId;
  bool in_call_ = false;  // The next cost is that of a call.
};

}  // namespace
}  // namespace callgrind

bool IsCallgrind(std::string_view head) {
  bool has_events = false;
  while (!head.empty()) {
    const std::string_view line = ConsumeUntil(head, '\n');
    if (line.starts_with("# callgrind format") || line.starts_with("creator: callgrind"))
      return true;
    if (has_events && line.starts_with("fn=")) return true;
    has_events |= line.starts_with("events:");
  }
  return false;
}

absl::StatusOr<Run> ReadCallgrind(Input& input, const ReadOptions& options) {
  return callgrind::Parser(input, options).Read();
}

}  // namespace noworse
