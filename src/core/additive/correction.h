// Where the rows are a sample of a long table, their likelihood is tilted so that its gradient at
// some starting values is the table's. The sample then only says how the terms bear on each other,
// and a few passes over the table reach its own fit.
#pragma once

#include <algorithm>

#include "term.h"

namespace prepline::additive {

inline void correct_sums(const Term& term, const std::vector<double>& values, NodeSums& sums) {
  const auto& [start, gradient, information] = term.correction;
  if (start == nullptr) return;
  double held = 0, mass = 0;
  for (std::size_t k = 0; k < term.n_nodes; ++k) {
    held += information[k] * (values[k] - start[k]);
    mass += information[k];
  }
  // A move that all the nodes share is the intercept's, which nothing should hold back.
  const double shared = mass > 0 ? held / mass : 0;
  for (std::size_t k = 0; k < term.n_nodes; ++k) {
    sums.gradient[k] += gradient[k] - information[k] * (values[k] - start[k] - shared);
    sums.diagonal[k] += information[k];
  }
}

// A node that the sample lacks has only the quadratic, which holds near the start.
inline void stay_near_start(const Term& term, double reach, std::vector<double>& values) {
  const double* start = term.correction.start;
  for (std::size_t k = 0; start != nullptr && k < term.n_nodes; ++k) {
    values[k] = std::clamp(values[k], start[k] - reach, start[k] + reach);
  }
}

}  // namespace prepline::additive
