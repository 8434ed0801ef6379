// What it costs to split a file into parts and to merge them, and what several threads gain by it.

#include <benchmark/benchmark.h>

#include <array>

#include "base/limits.h"
#include "base/text.h"
#include "borrowed_bytes.h"
#include "inputs/inputs.h"
#include "io/parts.h"
#include "model/call_tree.h"
#include "readers/profiles/profile_builder.h"
#include "readers/read.h"

namespace noworse {
namespace {

// Does nothing with its lines, which leaves the cost of finding the cuts and starting the threads.
class LineSkipper final : public RecordParser {
 public:
  explicit LineSkipper(LineReader& lines) : lines_(lines) {}

  absl::Status ParseChunk() override {
    for (std::string_view line; lines_.NextInChunk(line);) benchmark::DoNotOptimize(line);
    return absl::OkStatus();
  }
  bool CanFork() const override { return true; }
  bool StartsRecord(std::string_view line) const override { return line.empty(); }
  std::unique_ptr<RecordParser> Fork(LineReader& part) const override {
    return std::make_unique<LineSkipper>(part);
  }
  bool Merge(const RecordParser& /*fork*/) override { return true; }

 private:
  LineReader& lines_;
};

absl::StatusOr<Input> Borrow(std::string_view text) {
  return Input::FromSource("input", std::make_unique<BorrowedBytes>(text));
}

// The argument is the largest part, in MiB.
void SplitLines(benchmark::State& state) {
  const std::string text = inputs::GenerateBytes("perf-script", 8 * limits::kMiB);
  const CutChooser halve = [largest = state.range(0) * limits::kMiB](uint64_t bytes_left) {
    return bytes_left > largest ? std::optional(bytes_left / 2) : std::nullopt;
  };
  for ([[maybe_unused]] auto iteration : state) {
    Input input = Borrow(text).value();
    LineReader lines(input);
    LineSkipper skipper(lines);
    const absl::Status status = ParseInParts(lines, skipper, halve);
    if (!status.ok()) return state.SkipWithError(Message(status).c_str());
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}
BENCHMARK(SplitLines)->Name("Split")->Arg(16)->Arg(5)->Arg(1)->MeasureProcessCPUTime();

struct Recording {
  ProfileBuilder symbols{"input"};
  CallTreeBuilder stacks;
};

// The two halves of one program's samples.
std::array<Recording, 2> RecordHalves() {
  const inputs::Generated file = inputs::Generate("folded", {.items = 40'000});
  std::array<Recording, 2> halves;
  for (size_t i = 0; i < file.items.size(); ++i) {
    Recording& half = halves[i % 2];
    std::string_view frames = file.items[i];
    frames = frames.substr(0, frames.rfind(' '));
    NodeId node = kRootNode;
    while (!frames.empty())
      node = half.stacks.Child(node, half.symbols.Symbol(ConsumeUntil(frames, ';')));
    half.stacks.AddWeight(node, 1);
  }
  return halves;
}

// An item is a node of the later half's call tree.
void MergeHalves(benchmark::State& state) {
  const std::array<Recording, 2> halves = RecordHalves();
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    Recording merged = halves[0];
    state.ResumeTiming();
    merged.stacks.Merge(halves[1].stacks, merged.symbols.Merge(halves[1].symbols));
  }
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(halves[1].stacks.size()));
}
BENCHMARK(MergeHalves)->Name("Merge")->Unit(benchmark::kMillisecond);

// The argument is --jobs.
void ReadInParts(benchmark::State& state, std::string_view format) {
  const std::string text = inputs::GenerateBytes(format, 32 * limits::kMiB);
  const ReadOptions options = {.choose_cut = HalveForIdleCores(static_cast<int>(state.range(0)))};
  for ([[maybe_unused]] auto iteration : state) {
    Input input = Borrow(text).value();
    const absl::StatusOr<Run> run = ReadRun(input, options);
    if (!run.ok()) return state.SkipWithError(Message(run.status()).c_str());
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

[[maybe_unused]] const bool kPartsRegistered = [] {
  for (const std::string_view format : {"perf-script", "perf-report", "folded"}) {
    benchmark::RegisterBenchmark(Cat("Parts/", format).c_str(), ReadInParts, format)
        ->Arg(1)
        ->Arg(2)
        ->Arg(4)
        ->UseRealTime()
        ->MeasureProcessCPUTime()
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}();

}  // namespace
}  // namespace noworse
