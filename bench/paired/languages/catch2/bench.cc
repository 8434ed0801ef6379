#include <algorithm>
#include <catch2/benchmark/catch_benchmark.hpp>
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <vector>

using Kernel = double(const std::vector<unsigned>&);
Kernel Hash, Sort, Tree, Table, Chase, Append, Format, Root;

static std::vector<unsigned> Input() {
  std::vector<unsigned> in(1 << 16);
  std::ranges::generate(in, std::mt19937(1));
  return in;
}

#define MEASURE(kernel) \
  BENCHMARK(#kernel) { return kernel(in); }

TEST_CASE("numbers") {
  const auto in = Input();
  MEASURE(Hash);
  MEASURE(Chase);
  MEASURE(Root);
}

TEST_CASE("containers") {
  const auto in = Input();
  MEASURE(Sort);
  MEASURE(Tree);
  MEASURE(Table);
}

TEST_CASE("text") {
  const auto in = Input();
  MEASURE(Append);
  MEASURE(Format);
}
