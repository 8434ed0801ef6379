#include <catch2/benchmark/catch_benchmark.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cstdio>

unsigned Work(unsigned x, long size);

TEST_CASE("spin, [twice]/*", "[!benchmark]") {
  unsigned x = 1;
  std::puts("<BenchmarkResults name=\"10\"/>");
  BENCHMARK("10") { return x = Work(x, 10); };
  SECTION("large") {
    BENCHMARK_ADVANCED("100")(Catch::Benchmark::Chronometer meter) {
      x = Work(1, 300);  // This set-up is outside the timed loop.
      meter.measure([&] { return x = Work(x, 100); });
    };
  }
}

TEST_CASE("one that the command leaves out") {
  BENCHMARK("never") { FAIL(); };
}
