// Level means pulled towards the overall mean by empirical Bayes.
#pragma once

#include <optional>

#include "../sums.h"

namespace prepline {

// How many rows' worth of weight the overall mean deserves in each level: the variance within
// levels over the variance of their true means, both from a one-way analysis of variance.
double prior_strength(const Sums& levels, Measure measure);

struct ShrunkMeans {
  Sums means;  // a row a level and then the overall mean; a column a class, or one for a number
  double strength;
};

// Without a given strength, it is estimated.
ShrunkMeans shrink_means(const Sums& levels, Measure measure, std::optional<double> strength);

// Adds up every fold but `left_out`. Subtracting it from the total would leave its rounding behind.
Sums pool_folds(const Sums& by_fold, std::size_t n_folds, std::optional<std::size_t> left_out);

}  // namespace prepline
