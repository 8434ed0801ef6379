#include "instrument/dumps.h"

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

}  // namespace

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
  }
}

void DivideDump(Dump& dump, double iterations) {
  constexpr double kLeastPartOfWhole = 2e-4;
  const auto each = [&](double& cost) {
    cost = std::max(0.0, std::round(100 * cost / iterations) / 100);
  };
  double whole = 0;
  for (const FunctionCost& function : dump.functions) whole += function.self;
  const double least = kLeastPartOfWhole * whole;
  for (FunctionCost& function : dump.functions)
    std::erase_if(function.lines, [&](const LineCost& line) { return line.cost < least; });
  std::erase_if(dump.functions, [&](const FunctionCost& function) {
    return function.self < least && function.lines.empty();
  });
  for (FunctionCost& function : dump.functions) {
    each(function.self);
    each(function.total);
    for (LineCost& line : function.lines) each(line.cost);
  }
  for (auto& [event, total] : dump.events) total /= iterations;
  for (auto& [object, counts] : dump.executed) {
    for (auto& [address, total] : counts) total /= iterations;
  }
}

}  // namespace noworse::callgrind
