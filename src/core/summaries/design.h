#pragma once

#include "../sums.h"

namespace prepline {

// Numbers and dummies, stored row by row. A row's dummies are listed by position, so the cost does
// not grow with the levels that it lacks.
struct Design {
  std::size_t n_rows;
  const double* numbers;
  std::size_t n_numbers;
  const int* dummies;  // counted from 1, ascending within a row, and 0 for a reference level
  std::size_t n_categories;
  const double* offsets = nullptr;  // added to each row's link by sum_design()
};

// The sums of a linear or logistic model, with the lower triangle of the information. `at` holds
// the intercept, then a coefficient for each number, then one for each dummy.
GlmSums sum_design(const Design& x, const double* outcome, const double* weights, bool is_logistic,
                   const std::vector<double>& at);

// The same for a multinomial model, whose `classes` count from 0. `at` holds such coefficients for
// each of the first `n_links` classes in turn; any other class has the link 0.
GlmSums sum_softmax(const Design& x, const double* classes, const double* weights,
                    std::size_t n_classes, std::size_t n_links, const std::vector<double>& at);

}  // namespace prepline
