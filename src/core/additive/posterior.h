// The posterior of one term given the others, with a free intercept beside it.
#pragma once

#include "term.h"

namespace prepline::additive {

enum class Detail { kValues, kEvidence, kErrors };  // each includes those before it

struct Posterior {
  std::vector<double> values;
  double slope = 0;
  // For each kernel, the squared size of its part in units of its variance, and that part's
  // degrees of freedom. At the variance that the rows like best, the two are equal.
  std::vector<double> sizes;
  std::vector<double> freedoms;
  std::vector<double> errors;  // of the values less their mean
  double evidence = 0;
};

// The gradient in `sums` is taken where the term is 0.
Posterior solve_term(const Term& term, const NodeSums& sums, const std::vector<double>& variances,
                     Detail detail);

// Solves (gram + diag(penalties)) x = gradient in place, and gives each unknown's degrees of
// freedom; or nothing if the matrix is singular.
std::vector<double> solve_ridge(std::vector<double> gram, const std::vector<double>& penalties,
                                std::vector<double>& gradient);

// The covariances of `n_columns` columns that lie one after another.
std::vector<double> column_covariances(std::vector<double> columns, std::size_t n_columns,
                                       const std::vector<double>& weights);

}  // namespace prepline::additive
