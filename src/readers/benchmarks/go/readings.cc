#include "readers/benchmarks/go/readings.h"

#include <bit>

#include "base/text.h"
#include "io/numbers.h"
#include "io/scan.h"

namespace noworse::go {
namespace {

// Every result passes through here, hence the bare pointers.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : at_(text.data()), end_(at_ + text.size()) {}

  std::string_view rest() const { return {at_, end_}; }

  // False if there were none.
  bool SkipBlanks() {
    const char* const start = at_;
    if (rest().size() >= scan::kBlock) {
      at_ += std::countr_one(scan::Equal(at_, ' ') | scan::Equal(at_, '\t'));
    }
    while (at_ < end_ && (*at_ == ' ' || *at_ == '\t')) ++at_;
    return at_ != start;
  }

  // Appends them to `digits`, and gives their count.
  size_t TakeDigits(uint64_t& digits) {
    const char* const start = at_;
    for (; at_ < end_ && IsDigit(*at_); ++at_) digits = digits * 10 + (*at_ - '0');
    return at_ - start;
  }

  std::optional<double> TakeNumber() {
    std::string_view text = rest();
    const std::optional<double> number = ConsumeNumber(text);
    at_ = text.data();
    return number;
  }

  std::string_view TakeWord() {
    const char* const start = at_;
    while (at_ < end_ && static_cast<unsigned char>(*at_) > ' ') ++at_;
    return {start, at_};
  }

 private:
  const char* at_;
  const char* end_;
};

}  // namespace

bool Readings::Parse(std::string_view text) {
  Scanner scanner(text);
  scanner.SkipBlanks();
  iterations_ = 0;
  if (scanner.TakeDigits(iterations_) == 0 || !scanner.SkipBlanks()) return false;
  const std::optional<double> first = scanner.TakeNumber();
  if (!first) return false;
  if (!readings_.empty() && scanner.rest() == tail_) {
    readings_[0].number = *first;
    return true;
  }
  tail_ = scanner.rest();
  ++units_version_;
  readings_.clear();
  if (!ParseTail(*first)) readings_.clear();
  return !readings_.empty();
}

bool Readings::ParseTail(double first_number) {
  Scanner scanner(tail_);
  for (std::optional<double> number = first_number; number && scanner.SkipBlanks();
       number = scanner.TakeNumber()) {
    const std::string_view unit = scanner.TakeWord();
    if (unit.empty() || (IsDigit(unit[0]) && ParseNumber(unit))) return false;
    readings_.push_back({*number, unit});
    scanner.SkipBlanks();
    if (scanner.rest().empty()) return true;
  }
  return false;
}

}  // namespace noworse::go
