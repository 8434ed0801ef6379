#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>
#include <vector>

// Random choices that a seed fixes with every standard library, which <random>'s distributions and
// std::shuffle do not.
namespace noworse::laws {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  size_t Below(size_t count) { return engine_() % count; }
  double Between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  bool OneIn(size_t count) { return Below(count) == 0; }
  // Close to a standard normal variate.
  double Normal() {
    double sum = 0;
    for (int i = 0; i < 3; ++i) sum += Between(-1, 1);
    return sum;
  }

  template <typename T>
  T Of(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }
  template <typename Range>
  auto& In(Range& range) {
    return *std::next(std::begin(range), Below(std::size(range)));
  }
  template <typename T>
  void Shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace noworse::laws
