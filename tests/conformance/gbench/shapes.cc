// Benchmarks whose allocations are not those of one plain loop.

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <ctime>
#include <vector>

unsigned Work(unsigned x, long size);

static long allocations = 0;

static void Allocate(size_t bytes) {
  std::vector<char> block(bytes);
  benchmark::DoNotOptimize(block.data());
  __atomic_fetch_add(&allocations, 1, __ATOMIC_RELAXED);
}

// The two threads allocate 100 and 200 bytes in the timed part of an iteration.
static void Threads(benchmark::State& state) {
  for (auto _ : state) {
    state.PauseTiming();
    Allocate(5000);
    state.ResumeTiming();
    Allocate(100 + 100 * state.thread_index());
    benchmark::DoNotOptimize(Work(1, 100));
  }
}
BENCHMARK(Threads)->Threads(2);
BENCHMARK(Threads)->Threads(2)->Repetitions(2)->ReportAggregatesOnly();

static void ReadCpuClock() {
  timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
}

// A quick loop that pauses, and may read the harness's clock too. It times 100 bytes.
static void Quick(benchmark::State& state) {
  Allocate(5000);
  for (auto _ : state) {
    if (state.range(0) != 0) ReadCpuClock();
    Allocate(100);
    state.PauseTiming();
    Allocate(5000);
    state.ResumeTiming();
  }
  if (state.range(0) != 0) ReadCpuClock();
}
BENCHMARK(Quick)->Arg(0)->Arg(1);
BENCHMARK(Quick)->Arg(0)->Arg(1)->Repetitions(3)->ReportAggregatesOnly();
BENCHMARK(Quick)->Arg(1)->Threads(2)->MeasureProcessCPUTime();
BENCHMARK(Quick)
    ->Arg(1)
    ->Threads(2)
    ->MeasureProcessCPUTime()
    ->Repetitions(2)
    ->ReportAggregatesOnly();

// The manager counts the set-up too, and divides it by its 16 iterations.
static void Slow(benchmark::State& state) {
  for (int i = 0; i < 160; ++i) Allocate(8);
  for (auto _ : state) {
    benchmark::DoNotOptimize(Work(1, 4000));
    Allocate(8);
  }
}
BENCHMARK(Slow);

struct Manager : benchmark::MemoryManager {
  void Start() override { allocations = 0; }
  void Stop(Result* result) override { result->num_allocs = allocations; }
};

int main(int argc, char** argv) {
  Manager manager;
  if (std::getenv("MANAGER") != nullptr) benchmark::RegisterMemoryManager(&manager);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
