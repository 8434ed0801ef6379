#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

using Numbers = std::vector<unsigned>;

double Hash(const Numbers& in) {
  unsigned long hash = 0;
  for (size_t i = 0; i < 20000; ++i) hash = (hash ^ in[i]) * 0x100000001b3;
  return static_cast<double>(hash);
}

double Sort(const Numbers& in) {
  std::array<unsigned, 64> some{};
  for (size_t i = 0; i < 400; ++i) {
    std::copy_n(&in[64 * i], some.size(), some.begin());
    std::ranges::sort(some);
  }
  return some[32];
}

double Tree(const Numbers& in) {
  std::map<unsigned, unsigned> tree;
  for (size_t i = 0; i < 20000; ++i) ++tree[in[i] % 32];
  return tree[0];
}

double Table(const Numbers& in) {
  std::unordered_map<unsigned, unsigned> table;
  for (size_t i = 0; i < 20000; ++i) ++table[in[i] % 8];
  return table[0];
}

double Chase(const Numbers& in) {
  unsigned at = 0;
  for (unsigned i = 0; i < 20000; ++i) at = in[(at + i) % 4096];
  return at;
}

double Append(const Numbers& in) {
  std::string text;
  for (size_t i = 0; i < 2000; ++i) text = std::string(40, static_cast<char>(in[i])) + "tail";
  return text[0];
}

double Format(const Numbers& in) {
  std::array<char, 16> text{};
  for (size_t i = 0; i < 5000; ++i) std::to_chars(text.begin(), text.end(), in[i]);
  return text[0];
}

double Root(const Numbers& in) {
  double value = 1;
  for (size_t i = 0; i < 5000; ++i) value = std::sqrt(value + in[i]);
  return value;
}
