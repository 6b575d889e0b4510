// The statistics that groups and windows share.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "../kernels/elementwise.h"

namespace prepline {

enum class Statistic {
  kCount,
  kSum,
  kMean,
  kSd,
  kVariance,
  kSkewness,
  kKurtosis,
  kMin,
  kMax,
  kRange,
  kQuantile,
  kMeanDeviation,
  kMedianDeviation,
  kDistinct,
  kMode,
  kFirst,
  kLast,
  kCovariance,
  kCorrelation,
  kForecast
};

// A statistic up to the kurtosis, of n values whose differences from `pivot` have these sums of
// powers. Skewness and kurtosis are corrected for the sample's size.
template <std::size_t kPowers>
double from_powers(Statistic statistic, double n, double pivot,
                   const std::array<double, kPowers>& sums) {
  if (statistic == Statistic::kSum) return n * pivot + sums[0];
  const double m = sums[0] / n;
  if (statistic == Statistic::kMean) return pivot + m;
  const double squares = std::max(sums[1] - m * sums[0], 0.0);
  if (!(n > 1)) return kMissing;
  if (statistic == Statistic::kVariance) return squares / (n - 1);
  if constexpr (kPowers == 4) {
    const double variance = squares / n;
    if (statistic == Statistic::kSkewness) {
      const double third = (sums[2] - 3 * m * sums[1]) / n + 2 * m * m * m;
      return n > 2 ? third / std::pow(variance, 1.5) * std::sqrt(n * (n - 1)) / (n - 2) : kMissing;
    }
    if (statistic == Statistic::kKurtosis) {
      const double fourth =
          (sums[3] - 4 * m * sums[2] + 6 * m * m * sums[1]) / n - 3 * std::pow(m, 4);
      const double excess = fourth / (variance * variance) - 3;
      return n > 3 ? ((n + 1) * excess + 6) * (n - 1) / ((n - 2) * (n - 3)) : kMissing;
    }
  }
  return std::sqrt(squares / (n - 1));
}

// The point that lies a `share` of the way between two neighbouring order statistics.
inline double between(double low, double high, double share) {
  return share == 0 || low == high ? low : (1 - share) * low + share * high;
}

struct Weighted {
  double value;
  double weight;
};

// A statistic of one column's values, which it may reorder or change. None is missing, and weights
// are frequencies. Quantiles are of type 7, and the least of several modes wins.
double describe(Statistic statistic, double probability, std::vector<Weighted>& values);

}  // namespace prepline
