// Tests of whether groups of rows share one distribution of the outcome.
#pragma once

#include <cmath>
#include <limits>

#include "../sums.h"
#include "tails.h"

namespace prepline {

enum class Test { kPearson, kLikelihoodRatio, kF };

struct Evidence {
  double statistic = 0;
  double df = 0;
  double residual_df = 0;  // of the F test

  // At this statistic and these degrees of freedom, p is surely at least the other's.
  bool is_weaker_than(const Evidence& other) const {
    return statistic <= other.statistic && df >= other.df && residual_df <= other.residual_df;
  }
};

inline double log_p_value(Test test, const Evidence& evidence) {
  return test == Test::kF ? log_f_tail(evidence.statistic, evidence.df, evidence.residual_df)
                          : log_chi_square_tail(evidence.statistic, evidence.df);
}

// The variation of a numeric outcome within one group, where rounding error counts as none.
inline double squares_within(const double* sums) {
  const double squares = sums[2] - sums[1] * sums[1] / sums[0];
  return squares > 1e-12 * sums[2] ? squares : 0;
}

// `Groups` is a container of rows of sums. With no residual freedom there is no evidence.
template <typename Groups>
Evidence compare_means(const Groups& groups) {
  double n = 0, sum = 0, raw_squares = 0, within = 0, between = 0;
  for (const double* group : groups) {
    n += group[0];
    sum += group[1];
    raw_squares += group[2];
    within += squares_within(group);
  }
  for (const double* group : groups) {
    const double gap = group[1] / group[0] - sum / n;
    between += group[0] * gap * gap;
  }
  const auto size = static_cast<double>(groups.size());
  Evidence evidence{0, size - 1, n - size};
  if (evidence.residual_df > 0 && between > 1e-24 * raw_squares) {
    evidence.statistic = within > 0 ? between / evidence.df / (within / evidence.residual_df)
                                    : std::numeric_limits<double>::infinity();
  }
  return evidence;
}

// Classes without rows are left out, and there is no continuity correction.
template <typename Groups, typename Weights>
Evidence compare_classes(Test test, const Groups& groups, const Weights& weights,
                         std::size_t n_classes) {
  double n = 0;
  for (const double weight : weights) n += weight;
  double statistic = 0;
  double classes = 0;
  for (std::size_t k = 0; k < n_classes; ++k) {
    double in_class = 0;
    for (const double* group : groups) in_class += group[k];
    if (in_class == 0) continue;
    ++classes;
    for (std::size_t g = 0; g < groups.size(); ++g) {
      // Both are n times the count, so equal rates give exactly zero.
      const double observed = groups[g][k] * n;
      const double expected = weights[g] * in_class;
      if (test == Test::kPearson) {
        statistic += (observed - expected) * (observed - expected) / expected;
      } else if (observed > 0) {
        statistic += 2 * observed * std::log(observed / expected);
      }
    }
  }
  return {statistic / n, (static_cast<double>(groups.size()) - 1) * (classes - 1), 0};
}

}  // namespace prepline
