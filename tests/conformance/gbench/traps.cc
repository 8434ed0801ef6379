// Benchmarks that all time Work(x, 10), each in a way that could mislead noworse.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <vector>

unsigned Work(unsigned x, long size);

static unsigned Iterate(unsigned x) {
  std::vector<char> block(100);
  benchmark::DoNotOptimize(block.data());
  return Work(x, 10);
}

static void Plain(benchmark::State& state) {
  for (auto _ : state) benchmark::DoNotOptimize(Iterate(1));
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(Plain);
BENCHMARK(Plain)->Name("Aggregates")->Repetitions(3)->ReportAggregatesOnly();
BENCHMARK(Plain)->Name("Twice")->Repetitions(2);
BENCHMARK(Plain)->Name("TwoAggregates")->Repetitions(2)->ReportAggregatesOnly();
BENCHMARK(Plain)->Name("Fixed")->Iterations(500);

static void Lazy(benchmark::State& state) {
  for (auto _ : state) {
    static const unsigned kTable = Work(1, 50'000);
    benchmark::DoNotOptimize(Iterate(kTable));
  }
}
BENCHMARK(Lazy);

static void Paused(benchmark::State& state) {
  for (auto _ : state) {
    state.PauseTiming();
    benchmark::DoNotOptimize(Iterate(2));
    state.ResumeTiming();
    benchmark::DoNotOptimize(Iterate(1));
  }
}
BENCHMARK(Paused);

static void Manual(benchmark::State& state) {
  for (auto _ : state) {
    benchmark::DoNotOptimize(Iterate(1));
    state.SetIterationTime(0.5);
  }
}
BENCHMARK(Manual)->UseManualTime();

int main(int argc, char** argv) {
  std::puts("-----\nsuite of traps\n-----");
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
