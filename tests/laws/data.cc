// Makes up measurements, and writes them as their tools would.

#include "laws/data.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "absl/strings/str_format.h"
#include "base/text.h"

namespace noworse::laws {
namespace {

constexpr std::array kFunctions = {"Parse", "Pack", "Paint", "Load", "Lock", "Sort", "Scan"};

double RandomFactor(Dice& dice) {
  return dice.Of({0.3, 0.6, 0.85, 0.97, 1.03, 1.08, 1.15, 1.3, 1.6, 2.0, 3.0, 8.0});
}

Sheet RandomRows(const Data& data, Dice& dice) {
  Sheet sheet;
  for (const char* name : std::span(kFunctions).first(3 + dice.Below(5))) {
    for (const Quantity& quantity : data.quantities()) {
      const bool small = quantity.unit.empty();
      const double value = small ? dice.Between(1, 25) : dice.Between(50, 3000);
      sheet[name][quantity.name] = {small && dice.OneIn(20) ? 0 : std::round(value)};
    }
  }
  return sheet;
}

// Callgrind keeps no whole stacks, so only in a sampled profile has a function two callers.
Sheet RandomStacks(const Data& data, Dice& dice) {
  std::vector<std::string> stacks = {"main"};
  for (const char* name : std::span(kFunctions).first(3 + dice.Below(5)))
    stacks.push_back(Cat(dice.OneIn(3) ? "main" : dice.In(stacks), ";", name));
  if (data.shape == Shape::kSampled && dice.OneIn(2)) {
    for (const size_t caller : {1, 2}) stacks.push_back(Cat(stacks[caller], ";Copy"));
  }
  const double scale = dice.Of({200, 3000, 50000});
  Sheet sheet;
  for (const std::string& stack : stacks)
    sheet[stack][kCost] = {std::ceil(scale * std::pow(dice.Between(0.1, 1), 2))};
  return sheet;
}

void ChangeSome(Sheet& sheet, size_t one_in, Dice& dice) {
  for (auto& [row, cells] : sheet) {
    for (auto& [metric, samples] : cells) {
      if (dice.OneIn(one_in)) samples[0] = std::ceil(samples[0] * RandomFactor(dice));
    }
  }
}

// Inlines a function, splits one, wraps one, or adds work.
void Restructure(Sheet& sheet, Dice& dice) {
  const std::string stack = dice.In(sheet).first;
  const std::string frame = Cat(";", LeafOf(stack));
  const size_t how = dice.Below(4);
  if (how < 2) {
    double& own = sheet[stack][kCost][0];
    const double part = std::floor(own * dice.Between(0.2, 0.9));
    if (how == 0) own -= part;
    sheet[Cat(stack, ";Split")][kCost] = {part + 1};
    return;
  }
  Sheet changed;
  for (auto& [each, cells] : sheet) {
    const std::string now = ReplaceAll(each, frame, how == 2 ? "" : Cat(";Lift", frame));
    changed[now][kCost].resize(1);
    changed[now][kCost][0] += cells[kCost][0];
  }
  sheet = changed;
}

Sheet Changed(const Data& data, Sheet sheet, Dice& dice) {
  if (data.is_profile() && dice.OneIn(3)) Restructure(sheet, dice);
  ChangeSome(sheet, dice.Of({2, 4, 4, 10}), dice);
  if (data.is_profile()) return sheet;
  if (dice.OneIn(6)) sheet["Split"] = RandomRows(data, dice).begin()->second;
  if (dice.OneIn(6)) sheet.erase(std::string(dice.In(sheet).first));
  return sheet;
}

// How a source's true values are blurred when they are measured.
struct Machine {
  double noise = 0;
  size_t repetitions = 1;

  Sheet Measure(const Data& data, Sheet sheet, Dice& dice) const {
    for (auto& [row, cells] : sheet) {
      for (auto& [metric, samples] : cells) {
        if (data.shape == Shape::kTimings)
          samples = Repeat(samples[0], data.QuantityOf(metric).noisy, dice);
        if (data.shape == Shape::kSampled && noise > 0)
          samples[0] =
              std::max(1.0, std::round(samples[0] + std::sqrt(samples[0]) * dice.Normal()));
      }
    }
    return sheet;
  }

  std::vector<double> Repeat(double value, bool noisy, Dice& dice) const {
    std::vector<double> samples(repetitions, value);
    if (!noisy) return samples;
    const double spike = dice.OneIn(15) ? 6 : 1;
    const double of_run = spike * dice.Normal();
    for (double& sample : samples)
      sample = std::ceil(100 * sample * std::exp(noise * (of_run + dice.Normal()))) / 100;
    return samples;
  }
};

void Drift(const Data& data, double factor, Sheet& sheet) {
  for (auto& [metric, samples] : sheet.rbegin()->second) {
    if (data.is_profile() || data.QuantityOf(metric).noisy)
      samples[0] = std::round(samples[0] * factor);
  }
}

std::string Cell(double value) {
  return std::isnan(value) ? "n/a" : absl::StrFormat("%.12g", value);
}

std::string AsTable(const Sheet& sheet) {
  std::string text = "name";
  for (const auto& [metric, samples] : sheet.begin()->second)
    text += Cat(",", metric, metric == "size" ? " (bytes)" : "");
  for (const auto& [row, cells] : sheet) {
    text += Cat("\n", row);
    for (const auto& [metric, samples] : cells) text += Cat(",", Cell(samples[0]));
  }
  return text + "\n";
}

std::string AsGoBenchmarks(const Sheet& sheet) {
  const std::map<std::string, std::string> units = {
      {"time", "ns/op"}, {"bytes_per_second", "MB/s"}, {"allocs_per_op", "allocs/op"}};
  std::string text;
  for (const auto& [row, cells] : sheet) {
    for (size_t i = 0; i < cells.begin()->second.size(); ++i) {
      text += Cat("Benchmark", row, "-2 1000");
      for (const auto& [metric, samples] : std::views::reverse(cells))
        text += Cat(" ", Cell(samples[i]), " ", units.at(metric));
      text += "\n";
    }
  }
  return text;
}

std::string AsFoldedStacks(const Sheet& sheet) {
  std::string text;
  for (const auto& [stack, cells] : sheet) text += Cat(stack, " ", Cell(cells.at(kCost)[0]), "\n");
  return text;
}

std::string AsCallgrind(const Sheet& sheet) {
  std::map<std::pair<std::string_view, std::string_view>, double> calls;
  std::string text = "# callgrind format\nevents: Ir\nfl=a.c\n";
  for (const auto& [stack, cells] : sheet) {
    const std::vector<std::string_view> frames = Split(stack, ';');
    for (size_t i = 1; i < frames.size(); ++i)
      calls[{frames[i - 1], frames[i]}] += cells.at(kCost)[0];
    text += Cat("fn=", frames.back(), "\n1 ", Cell(cells.at(kCost)[0]), "\n");
  }
  for (const auto& [call, cost] : calls)
    text += Cat("fn=", call.first, "\ncfn=", call.second, "\ncalls=1 1\n1 ", Cell(cost), "\n");
  return Cat(text, "totals: ", Cell(WholeOf(sheet)), "\n");
}

}  // namespace

std::span<const Quantity> Data::quantities() const {
  static const std::vector<Quantity> kOfTable = {
      {"complexity"}, {"nesting"}, {"size", "B"}, {"coverage", "", true}};
  static const std::vector<Quantity> kOfTimings = {
      {"time", "ns", false, true}, {"bytes_per_second", "MB/s", true, true}, {"allocs_per_op"}};
  static const std::vector<Quantity> kOfSampled = {{"self", "%", false, true},
                                                   {"total", "%", false, true}};
  static const std::vector<Quantity> kOfCounted = {{"self", "%"}, {"total", "%"}};
  if (is_profile()) return is_exact() ? kOfCounted : kOfSampled;
  return is_exact() ? kOfTable : kOfTimings;
}

const Quantity& Data::QuantityOf(std::string_view metric) const {
  return *std::ranges::find(quantities(), metric, &Quantity::name);
}

std::set<std::string> Data::NamesIn(const Sheet& sheet) const {
  std::set<std::string> names;
  for (const auto& [row, cells] : sheet) {
    for (const std::string_view frame : Split(row, ';')) names.emplace(frame);
  }
  return names;
}

std::optional<double> Data::ValueIn(const Sheet& sheet, const std::string& row,
                                    const std::string& metric, std::string_view under) const {
  if (!is_profile()) {
    if (!sheet.contains(row)) return std::nullopt;
    std::vector<double> samples = sheet.at(row).at(metric);
    std::ranges::sort(samples);
    return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
  }
  double cost = 0;
  for (const auto& [stack, cells] : sheet) {
    if (!under.empty() && !IsOnStack(under, stack)) continue;
    const std::string_view reached = std::string_view(stack).substr(stack.find(under));
    if (metric == "self" ? LeafOf(reached) == row : IsOnStack(row, reached))
      cost += cells.at(kCost)[0];
  }
  return 100 * cost / WholeOf(sheet);
}

std::string Data::Text(const Sheet& sheet) const {
  if (is_profile()) return is_exact() ? AsCallgrind(sheet) : AsFoldedStacks(sheet);
  return is_exact() ? AsTable(sheet) : AsGoBenchmarks(sheet);
}

Data RandomData(std::string name, Shape shape, Dice& dice) {
  Data data = {std::move(name), shape};
  const Machine machine = {dice.Of({0.0, 0.003, 0.02, 0.1}), dice.Of<size_t>({1, 3, 4, 10})};
  const size_t runs = data.is_exact() ? dice.Of({1, 1, 2}) : dice.Of({1, 1, 2, 4, 7, 12});
  const double drift = dice.Of({1.0, 1.0, 0.97, 1.04});
  const size_t step = dice.Below(2 * runs);
  Sheet truth = data.is_profile() ? RandomStacks(data, dice) : RandomRows(data, dice);
  for (size_t run = 0; run < runs; ++run) {
    if (run == step) ChangeSome(truth, 3, dice);
    Drift(data, drift, truth);
    data.past.push_back(machine.Measure(data, truth, dice));
  }
  truth = Changed(data, truth, dice);
  for (int run = data.is_exact() ? 1 : dice.Of({1, 1, 1, 2, 3}); run > 0; --run)
    data.current.push_back(machine.Measure(data, truth, dice));
  return data;
}

bool IsOnStack(std::string_view symbol, std::string_view stack) {
  return Contains(Cat(";", stack, ";"), Cat(";", symbol, ";"));
}

std::string LeafOf(std::string_view stack) {
  return std::string(stack.substr(stack.rfind(';') + 1));
}

double WholeOf(const Sheet& profile) {
  double whole = 0;
  for (const auto& [stack, cells] : profile) whole += cells.at(kCost)[0];
  return whole;
}

}  // namespace noworse::laws
