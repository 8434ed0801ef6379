// Each reader's speed in bytes per second, from telling the format to an indexed run.

#include <benchmark/benchmark.h>

#include "base/text.h"
#include "borrowed_bytes.h"
#include "inputs/inputs.h"
#include "readers/read.h"

namespace noworse {
namespace {

void ReadFormat(benchmark::State& state, std::string_view format) {
  constexpr size_t kBytes = 4 << 20;
  const std::string text = inputs::GenerateBytes(format, kBytes);
  for ([[maybe_unused]] auto iteration : state) {
    absl::StatusOr<Input> input = Input::FromSource("input", std::make_unique<BorrowedBytes>(text));
    const absl::StatusOr<Run> run = input.ok() ? ReadRun(*input, {}) : input.status();
    if (!run.ok()) return state.SkipWithError(Message(run.status()).c_str());
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

[[maybe_unused]] const bool kReadersRegistered = [] {
  for (const std::string_view format : inputs::Formats()) {
    benchmark::RegisterBenchmark(Cat("Read/", format).c_str(), ReadFormat, format)
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}();

}  // namespace
}  // namespace noworse
