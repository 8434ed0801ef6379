#include "stats/significance.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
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
  return effect > 0 ? cdf(complement(StudentT(degrees_of_freedom), effect / scale)) : 1;
}

double Signal::EffectAt(double alpha) const {
  return scale * quantile(complement(StudentT(degrees_of_freedom), alpha));
}

double CorrectedAlpha(size_t tests) {
  return kFalseAlarmRate / static_cast<double>(std::max<size_t>(tests, 1));
}

}  // namespace noworse::stats
