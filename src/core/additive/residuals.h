// What a fit's residuals say: which pairs of columns it lacks, and how alike a group's rows are.
#pragma once

#include "term.h"

namespace prepline::additive {

// Each row's part in the log-likelihood's gradient and information.
struct Residuals {
  std::size_t n_rows;
  const double* gradients;
  const double* curvatures;
};

struct PairScore {
  double evidence = 0;
  double variance = 0;
};

// The sums on the grid of two terms' nodes. The second's run fastest.
NodeSums sum_pair(const Term& first, const Term& second, const Residuals& residuals);

// The best evidence, over its variance, for a term on that grid whose kernel is the product of
// theirs. It calls LAPACK, which may have threads of its own, so it must not run on ours.
PairScore score_pair(const Term& first, const Term& second, const NodeSums& sums);

// The variance of a term's gradient, as the groups show it, over that for independent rows. `order`
// lists the rows group by group, from 1. A row stands for `copies` of itself.
double group_dispersion(const Term& term, const Residuals& residuals, const int* order,
                        const int* groups, const double* copies);

}  // namespace prepline::additive
