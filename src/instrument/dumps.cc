#include "instrument/dumps.h"
#include "instrument/debug_info.h"
#include "io/files.h"
#include "model/file_roles.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace noworse::callgrind {
namespace {

void AddLines(const std::vector<LineCost>& lines, double sign, std::vector<LineCost>& to) {
  const auto place = [](const LineCost& line) { return std::tie(line.file, line.line); };
  for (const LineCost& line : lines) {
    auto found = std::ranges::lower_bound(to, place(line), {}, place);
    if (found == to.end() || place(*found) != place(line))
      found = to.insert(found, {line.file, line.line});
    found->cost += sign * line.cost;
  }
}

void AddCalls(const std::vector<CallCost>& calls, double sign, std::vector<CallCost>& to) {
  for (const CallCost& call : calls) {
    auto found = std::ranges::lower_bound(to, call.callee, {}, &CallCost::callee);
    if (found == to.end() || found->callee != call.callee) found = to.insert(found, {call.callee});
    found->cost += sign * call.cost;
  }
}

// A cost under this part of the whole explains nothing.
double LeastCostIn(const Dump& dump) {
  constexpr double kLeastPartOfWhole = 2e-4;
  return kLeastPartOfWhole * WholeOf(dump.functions);
}

// Valgrind and addr2line may spell one path differently.
void MoveCost(const LibraryInstruction& from, double cost, const Frame& to,
              FunctionCost& function) {
  const auto alike = std::ranges::find_if(function.lines, [&](const LineCost& line) {
    return JoinPath("", line.file) == JoinPath("", to.file);
  });
  const std::string file = alike != function.lines.end() ? alike->file : to.file;
  AddLines({{from.file, from.line, -cost}, {file, to.line, cost}}, 1, function.lines);
}

// Returns the function's total. While that is being worked out it is infinite, so a call that
// closes a cycle keeps its cost.
double CapCallsOf(FunctionCost& function, Dump& dump, std::map<std::string_view, double>& totals) {
  const auto [known, is_new] = totals.try_emplace(function.name, HUGE_VAL);
  if (!is_new) return known->second;
  double total = function.self;
  for (CallCost& call : function.calls) {
    FunctionCost* callee = FindFunction(dump.functions, call.callee);
    call.cost = std::min(call.cost, callee != nullptr ? CapCallsOf(*callee, dump, totals) : 0);
    total += call.cost;
  }
  function.total = std::min(function.total, total);
  for (LineCost& line : function.lines) line.cost = std::min(line.cost, total);
  return known->second = total;
}

}  // namespace

void CapCalls(Dump& dump) {
  std::map<std::string_view, double> totals;
  for (FunctionCost& function : dump.functions) CapCallsOf(function, dump, totals);
}

void ChargeInlinedCode(Dump& dump, Deadline deadline) {
  const double least = LeastCostIn(dump);
  std::erase_if(dump.of_libraries, [&](const auto& each) { return !(each.second > least); });
  std::map<std::string, std::vector<uint64_t>> addresses;
  for (const auto& [at, cost] : dump.of_libraries) addresses[at.object].push_back(at.address);
  std::map<std::string, FramesByAddress> frames;
  for (const auto& [object, each] : addresses) frames[object] = FramesAt(object, each, deadline);
  for (const auto& [at, cost] : std::exchange(dump.of_libraries, {})) {
    const std::vector<Frame>& stack = frames[at.object][at.address];
    const auto own = std::ranges::find_if(
        stack, [](const Frame& frame) { return !frame.file.empty() && !IsOfLibrary(frame.file); });
    FunctionCost* function = FindFunction(dump.functions, at.function);
    if (own != stack.end() && function != nullptr) MoveCost(at, cost, *own, *function);
  }
}

void AddDump(const Dump& part, double sign, Dump& to) {
  for (const auto& [event, count] : part.events) to.events[event] += sign * count;
  for (const auto& [object, counts] : part.executed) {
    std::map<uint64_t, double>& sums = to.executed[object];
    for (const auto& [address, count] : counts) sums[address] += sign * count;
  }
  for (const FunctionCost& function : part.functions) {
    auto found = std::ranges::lower_bound(to.functions, function.name, {}, &FunctionCost::name);
    if (found == to.functions.end() || found->name != function.name)
      found = to.functions.insert(found, {function.name});
    found->self += sign * function.self;
    found->total += sign * function.total;
    AddLines(function.lines, sign, found->lines);
    AddCalls(function.calls, sign, found->calls);
  }
  for (const auto& [at, cost] : part.of_libraries) to.of_libraries[at] += sign * cost;
}

void DivideDump(Dump& dump, double iterations) {
  const auto each = [&](double& cost) {
    cost = std::max(0.0, std::round(100 * cost / iterations) / 100);
  };
  const double least = LeastCostIn(dump);
  for (FunctionCost& function : dump.functions) {
    std::erase_if(function.lines, [&](const LineCost& line) { return line.cost < least; });
    std::erase_if(function.calls, [&](const CallCost& call) { return call.cost < least; });
  }
  std::erase_if(dump.functions, [&](const FunctionCost& function) {
    return function.self < least && function.lines.empty() && function.calls.empty();
  });
  for (FunctionCost& function : dump.functions) {
    each(function.self);
    each(function.total);
    for (LineCost& line : function.lines) each(line.cost);
    for (CallCost& call : function.calls) each(call.cost);
  }
  for (auto& [event, total] : dump.events) total /= iterations;
  for (auto& [object, counts] : dump.executed) {
    for (auto& [address, total] : counts) total /= iterations;
  }
}

}  // namespace noworse::callgrind
