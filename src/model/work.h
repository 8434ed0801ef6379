#pragma once

#include <string>
#include <string_view>

// The words for the amounts of a cause, by its metric.
namespace noworse {

struct WorkWords {
  std::string_view does;  // "makes"
  std::string_view did;
  std::string_view one;  // "allocation"
  std::string_view many;
};
WorkWords WordsFor(std::string_view metric);

// "1,204". A large amount has no fraction.
std::string FigureOfWork(double amount);
// "1,204 allocations".
std::string AmountOfWork(double amount, std::string_view metric);

}  // namespace noworse
