// The outcome's likelihood, made quadratic about the rows' current links.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "backfit.h"
#include "rows.h"

namespace prepline::additive {

class Likelihood {
 public:
  Likelihood(const AdditiveProblem& problem, std::size_t n_links)
      : problem_(problem), links_(n_links, std::vector<double>(problem.n_rows)) {
    if (problem.family != Family::kPoisson) return;
    // Amounts may come in any unit.
    const double most = *std::max_element(problem.outcome, problem.outcome + problem.n_rows);
    if (most > 0) least_variance_ *= std::clamp(most, 1e-80, 1.0);
  }

  // Each row's link. While `rows` hold its linearisation, that plus the residual.
  std::vector<double>& link(std::size_t k) { return links_[k]; }

  // Gives the squared errors over the variances that the family expects.
  double linearise(std::size_t k, WorkingRows& rows) {
    std::array<double, WorkingRows::kMostRuns> squares{}, expected{};
    double* link = links_[k].data();
    rows.for_runs([&](std::size_t run, Rows own) {
      double own_squares = 0, own_expected = 0;
      for (std::size_t i = own.begin; i < own.begin + own.size; ++i) {
        const auto [error, variance] = error_at(k, i);
        rows.curvatures[i] = problem_.weights[i] * variance;
        rows.residuals[i] = error / variance;
        link[i] += rows.residuals[i];
        own_squares += problem_.weights[i] * error * error;
        own_expected += rows.curvatures[i];
      }
      squares[run] = own_squares;
      expected[run] = own_expected;
    });
    for (std::size_t run = 1; run < squares.size(); ++run) {
      squares[0] += squares[run];
      expected[0] += expected[run];
    }
    return squares[0] / expected[0];
  }

  // Turns what the residuals have lost since then back into links.
  void restore(std::size_t k, WorkingRows& rows) {
    rows.settle();
    double* link = links_[k].data();
    for (std::size_t i = 0; i < problem_.n_rows; ++i) link[i] -= rows.residuals[i];
  }

 private:
  static double bounded_exp(double x) { return std::exp(std::min(x, 200.0)); }

  std::pair<double, double> error_at(std::size_t k, std::size_t row) const {
    const double link = links_[k][row] + (problem_.offsets != nullptr ? problem_.offsets[row] : 0);
    const double y = problem_.outcome[row];
    if (problem_.family == Family::kGaussian) return {y - link, 1};
    if (problem_.family == Family::kPoisson) {
      const double mean = bounded_exp(link);
      return {y - mean, mean + least_variance_};
    }
    const bool is_binomial = problem_.family == Family::kBinomial;
    double against = is_binomial ? bounded_exp(-link) : 0;
    for (std::size_t other = 0; other < links_.size(); ++other) {
      if (other != k) against += bounded_exp(links_[other][row] - link);
    }
    const double p = 1 / (1 + against);
    const double seen = is_binomial ? y : y == static_cast<double>(k);
    return {seen - p, p * (1 - p) + least_variance_};
  }

  const AdditiveProblem& problem_;
  std::vector<std::vector<double>> links_;
  double least_variance_ = 1e-8;
};

}  // namespace prepline::additive
