// Linear and logistic regression on numbers and dummies, with L1 and L2 penalties. A row's dummies
// are listed by position, so the cost does not grow with the levels that it lacks.
#pragma once

#include <cstddef>
#include <vector>

namespace prepline {

// Matrices hold a row of the table in each column. Coefficients are the intercept, then one for
// each number, then one for each dummy.
struct Design {
  std::size_t n_rows;
  const double* numbers;
  std::size_t n_numbers;
  const int* dummies;  // counted from 1, ascending within a row, and 0 for a reference level
  std::size_t n_categories;
  std::size_t n_dummies;
};

// Minimises half the deviance plus, for each coefficient b, l1 * |b| + l2 * b^2 / 2.
std::vector<double> fit_linear(const Design& design, const double* outcome, const double* weights,
                               bool is_logistic, const std::vector<double>& l1,
                               const std::vector<double>& l2);

}  // namespace prepline
