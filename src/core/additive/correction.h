// Where the rows are a sample of a long table, their likelihood is tilted so that its gradient at
// the starting values is the table's. The sample then only says how the terms bear on each other,
// and a few passes over the table reach its own fit.
#pragma once

#include <algorithm>

#include "term.h"

namespace prepline {

class Correction {
 public:
  Correction() = default;
  Correction(const Term& term, const NodeSums& sample, std::vector<double> start)
      : start_(std::move(start)) {
    for (std::size_t k = 0; k < term.n_nodes; ++k) {
      const double full = term.full_information[k];
      gradient_.push_back(term.full_gradient[k] - sample.gradient[k]);
      // Taking information away could leave a direction in which the likelihood has no top.
      information_.push_back(std::max(full - sample.diagonal[k], 0.02 * full));
    }
  }

  void apply(const std::vector<double>& values, NodeSums& sums) const {
    double held = 0, mass = 0;
    for (std::size_t k = 0; k < start_.size(); ++k) {
      held += information_[k] * (values[k] - start_[k]);
      mass += information_[k];
    }
    // A move that all the nodes share is the intercept's, which nothing should hold back.
    for (std::size_t k = 0; k < start_.size(); ++k) {
      sums.gradient[k] += gradient_[k] - information_[k] * (values[k] - start_[k] - held / mass);
      sums.diagonal[k] += information_[k];
    }
  }

  // A node that the sample lacks has only the quadratic, which holds near the start.
  void limit(std::vector<double>& values, double reach) const {
    for (std::size_t k = 0; k < start_.size(); ++k) {
      values[k] = std::clamp(values[k], start_[k] - reach, start_[k] + reach);
    }
  }

 private:
  std::vector<double> start_;
  std::vector<double> gradient_;
  std::vector<double> information_;
};

}  // namespace prepline
