#include "stats/significance.h"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace noworse::stats {
namespace {

namespace policies = boost::math::policies;

// Plain doubles give the same digits on every platform, and no error throws.
using Plain = policies::policy<policies::promote_double<false>,
                               policies::domain_error<policies::ignore_error>,
                               policies::overflow_error<policies::ignore_error>,
                               policies::evaluation_error<policies::ignore_error>>;
using StudentT = boost::math::students_t_distribution<double, Plain>;

}  // namespace

double Signal::PValue() const {
  if (!(effect > 0)) return 1;
  return std::pow(cdf(complement(StudentT(degrees_of_freedom), effect / scale)), repeats);
}

double Signal::EffectAt(double alpha) const {
  return scale * std::max(0.0, quantile(complement(StudentT(degrees_of_freedom),
                                                   std::pow(alpha, 1 / repeats))));
}

double CorrectedAlpha(std::vector<double> p_values, size_t tested) {
  const auto count = static_cast<double>(std::max<size_t>(tested, 1));
  const double mildest = kFalseAlarmRate / std::min<double>(count, kSuiteSize);
  std::ranges::sort(p_values);
  for (size_t rank = p_values.size(); rank > 1; --rank) {
    const double alpha = std::min(mildest, kFalseAlarmRate * static_cast<double>(rank) / count);
    if (p_values[rank - 1] <= alpha) return alpha;
  }
  return kFalseAlarmRate / count;
}

double SignTestPValue(size_t heads, size_t tosses) {
  if (heads == 0) return 1;
  const boost::math::binomial_distribution<double, Plain> coin(static_cast<double>(tosses), 0.5);
  return cdf(complement(coin, static_cast<double>(heads - 1)));
}

}  // namespace noworse::stats
