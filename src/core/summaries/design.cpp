#include "design.h"

#include <algorithm>
#include <cmath>

#include "../vectors.h"

namespace prepline {

GlmSums sum_design(const Design& x, const double* outcome, const double* weights, bool is_logistic,
                   const std::vector<double>& at) {
  const std::size_t dense = x.n_numbers + 1;
  GlmSums sums{0, std::vector<double>(at.size(), 0.0), Sums(at.size(), at.size())};
  std::vector<double> row(dense, 1.0);
  std::vector<std::size_t> active;
  widened([&] {
    for (std::size_t i = 0; i < x.n_rows; ++i) {
      if (i % 256 == 0) checkpoint();
      std::copy_n(x.numbers + i * x.n_numbers, x.n_numbers, row.begin() + 1);
      double link = dot(row.data(), at.data(), dense) + (x.offsets ? x.offsets[i] : 0);
      active.clear();
      for (std::size_t k = 0; k < x.n_categories; ++k) {
        const int dummy = x.dummies[i * x.n_categories + k];
        if (dummy > 0) active.push_back(x.n_numbers + dummy);
      }
      for (const std::size_t j : active) link += at[j];

      double residual = outcome[i] - link, curvature = weights[i];
      if (is_logistic) {
        const double odds = std::exp(-std::abs(link));
        residual = outcome[i] - (link > 0 ? 1 : odds) / (1 + odds);
        curvature *= odds / ((1 + odds) * (1 + odds));
        sums.deviance +=
            2 * weights[i] * (std::log1p(odds) + std::max(link, 0.0) - outcome[i] * link);
      } else {
        sums.deviance += weights[i] * residual * residual;
      }
      add_multiple(sums.gradient.data(), row.data(), weights[i] * residual, dense);
      for (std::size_t j = 0; j < dense; ++j) {
        add_multiple(sums.information[j], row.data(), curvature * row[j], j + 1);
      }
      for (std::size_t k = 0; k < active.size(); ++k) {
        double* line = sums.information[active[k]];
        sums.gradient[active[k]] += weights[i] * residual;
        add_multiple(line, row.data(), curvature, dense);
        for (std::size_t m = 0; m <= k; ++m) line[active[m]] += curvature;
      }
    }
  });
  return sums;
}

GlmSums sum_softmax(const Design& x, const double* classes, const double* weights,
                    std::size_t n_classes, std::size_t n_links, const std::vector<double>& at) {
  const std::size_t dense = x.n_numbers + 1, width = at.size() / n_links;
  GlmSums sums{0, std::vector<double>(at.size(), 0.0), Sums(at.size(), at.size())};
  std::vector<double> row(dense, 1.0), links(n_classes, 0.0), shares(n_classes);
  std::vector<std::size_t> active;
  const auto add_row = [&](double* to, double times) {
    add_multiple(to, row.data(), times, dense);
    for (const std::size_t j : active) to[j] += times;
  };
  widened([&] {
    for (std::size_t i = 0; i < x.n_rows; ++i) {
      if (i % 16 == 0) checkpoint();
      std::copy_n(x.numbers + i * x.n_numbers, x.n_numbers, row.begin() + 1);
      active.clear();
      for (std::size_t k = 0; k < x.n_categories; ++k) {
        const int dummy = x.dummies[i * x.n_categories + k];
        if (dummy > 0) active.push_back(x.n_numbers + dummy);
      }
      for (std::size_t k = 0; k < n_links; ++k) {
        links[k] = dot(row.data(), at.data() + k * width, dense);
        for (const std::size_t j : active) links[k] += at[k * width + j];
      }
      // The likeliest class is kept apart, since 1 less its share would round to 0.
      const std::size_t top = std::max_element(links.begin(), links.end()) - links.begin();
      double others = 0;
      for (std::size_t k = 0; k < n_classes; ++k) {
        shares[k] = std::exp(links[k] - links[top]);
        if (k != top) others += shares[k];
      }
      for (double& share : shares) share /= 1 + others;
      const auto own = static_cast<std::size_t>(classes[i]);
      sums.deviance += 2 * weights[i] * (std::log1p(others) + links[top] - links[own]);

      for (std::size_t k = 0; k < n_links; ++k) {
        const double rest = k == top ? others / (1 + others) : 1 - shares[k];
        add_row(sums.gradient.data() + k * width, weights[i] * (k == own ? rest : -shares[k]));
        for (std::size_t m = 0; m <= k; ++m) {
          const double curvature = weights[i] * shares[k] * (m == k ? rest : -shares[m]);
          for (std::size_t j = 0; j < dense; ++j) {
            add_row(sums.information[k * width + j] + m * width, curvature * row[j]);
          }
          for (const std::size_t j : active) {
            add_row(sums.information[k * width + j] + m * width, curvature);
          }
        }
      }
    }
  });
  return sums;
}

}  // namespace prepline
