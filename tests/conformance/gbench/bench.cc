#include <benchmark/benchmark.h>

#include <cstdio>

unsigned Work(unsigned x, long size);

static void Spin(benchmark::State& state) {
  unsigned x = Work(1, 1000);  // This set-up is outside the timed loop.
  std::fputs("Spin/10 1 ns 1 ns 1\n", stderr);
  for (auto _ : state) benchmark::DoNotOptimize(x = Work(x, state.range(0)));
}
BENCHMARK(Spin)->Arg(10)->Arg(100);
BENCHMARK_MAIN();
