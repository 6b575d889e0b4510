#pragma once

#include "target.h"

namespace prepline {

// A logistic model's fit at some coefficients. The intercept comes first.
struct LogisticSums {
  double deviance = 0;
  std::vector<double> gradient;  // of the log-likelihood
  Sums information;
};

// The event is the target's second class. With a `thinning` of k, about one row in k is read.
LogisticSums sum_logistic(const Runtime& runtime, const Program& program,
                          const std::vector<ColumnId>& columns, const Target& target,
                          const std::vector<double>& coefficients, std::size_t thinning);

}  // namespace prepline
