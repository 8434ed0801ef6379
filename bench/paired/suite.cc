// Twelve varied kernels for bench/paired/experiment, which edits a copy of this file. The first
// `i < NUMBER` in each kernel is its amount of work.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

// NOLINTBEGIN(misc-use-internal-linkage): the kernels keep their own symbols.
[[gnu::noinline]] void Unrelated() { asm volatile(".skip 16, 0x90"); }

using Numbers = std::vector<uint32_t>;

// Volatile, so that changing one changes no instruction.
volatile uint32_t reach = 1 << 12;
volatile uint32_t eight = 8;

[[gnu::noinline]] uint64_t Hash(const Numbers& in) {
  uint64_t hash = 0;
  for (size_t i = 0; i < 20000; ++i) hash = (hash ^ in[i]) * 0x100000001b3;
  return hash;
}

[[gnu::noinline]] uint64_t Sort(const Numbers& in) {
  std::array<uint32_t, 64> some{};
  uint64_t sum = 0;
  for (size_t i = 0; i < 400; ++i) {
    std::copy_n(&in[64 * i], some.size(), some.begin());
    std::ranges::sort(some);
    sum += some[32];
  }
  return sum;
}

[[gnu::noinline]] uint64_t Tree(const Numbers& in) {
  std::map<uint32_t, uint32_t> tree;
  for (size_t i = 0; i < 20000; ++i) ++tree[in[i] % 32];
  return tree.size();
}

[[gnu::noinline]] uint64_t Table(const Numbers& in) {
  std::unordered_map<uint32_t, uint32_t> table;
  for (size_t i = 0; i < 20000; ++i) ++table[in[i] % 8];
  return table.size();
}

[[gnu::noinline]] uint64_t Copy(const Numbers& in) {
  static Numbers out(256);
  for (size_t i = 0; i < 2000; ++i) {
    std::memcpy(out.data(), &in[i % 16 * 256], out.size() * sizeof(uint32_t));
    benchmark::ClobberMemory();
  }
  return out[0];
}

[[gnu::noinline]] uint64_t Stream(const Numbers& in) {
  uint64_t sum = 0;
  for (size_t i = 0; i < 200000; ++i) sum += in[i];
  return sum;
}

[[gnu::noinline]] uint64_t Chase(const Numbers& in) {
  const uint32_t mask = reach - 1;
  uint32_t at = 0;
  for (uint32_t i = 0; i < 20000; ++i) at = in[(at + i) & mask];
  return at;
}

[[gnu::noinline]] uint64_t Branch(const Numbers& in) {
  uint64_t odd = 0;
  for (size_t i = 0; i < 100000; ++i) {
    if (in[i] % 2 != 0) benchmark::DoNotOptimize(++odd);
  }
  return odd;
}

[[gnu::noinline]] uint64_t Append(const Numbers& in) {
  uint64_t length = 0;
  for (size_t i = 0; i < 2000; ++i) {
    std::string text(40, static_cast<char>(in[i]));
    length += text.append(text).size();
    benchmark::DoNotOptimize(text);
  }
  return length;
}

[[gnu::noinline]] uint64_t Format(const Numbers& in) {
  std::array<char, 16> text{};
  uint64_t length = 0;
  for (size_t i = 0; i < 5000; ++i) {
    length += std::to_chars(text.begin(), text.end(), in[i]).ptr - text.begin();
    benchmark::DoNotOptimize(text);
  }
  return length;
}

[[gnu::noinline]] uint64_t Root(const Numbers& in) {
  double value = 1;
  for (size_t i = 0; i < 5000; ++i) value = std::sqrt(value + in[i]);
  return static_cast<uint64_t>(value);
}

[[gnu::noinline]] uint64_t Shift(const Numbers& in) {
  const uint32_t by = eight;
  uint32_t value = 0;
  for (size_t i = 0; i < 20000; ++i) value = (value + in[i]) >> by;
  return value;
}

const std::pair<std::string, uint64_t (*)(const Numbers&)> kKernels[] = {
    {"Hash", Hash},     {"Sort", Sort},     {"Tree", Tree},   {"Table", Table},
    {"Copy", Copy},     {"Stream", Stream}, {"Chase", Chase}, {"Branch", Branch},
    {"Append", Append}, {"Format", Format}, {"Root", Root},   {"Shift", Shift}};
// NOLINTEND(misc-use-internal-linkage)

// Given a kernel's name and a count, it only calls that, for tools that time whole commands.
int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  Numbers in(1 << 18);
  std::ranges::generate(in, std::mt19937(1));
  for (const auto& [name, kernel] : kKernels) {
    if (argc == 3 && name == argv[1]) {
      for (int left = std::stoi(argv[2]); left > 0; --left) benchmark::DoNotOptimize(kernel(in));
      return 0;
    }
    benchmark::RegisterBenchmark(name.c_str(), [&in, call = kernel](benchmark::State& state) {
      while (state.KeepRunning()) benchmark::DoNotOptimize(call(in));
    });
  }
  benchmark::RunSpecifiedBenchmarks();
}
