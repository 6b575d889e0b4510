#include "linear.h"

#include <algorithm>
#include <cmath>

#include "../sums.h"
#include "../vectors.h"

namespace prepline {
namespace {

using Vector = std::vector<double>;
constexpr int kMostSteps = 50;
constexpr int kMostSweeps = 10000;
constexpr double kNegligible = 1e-8;  // of the deviance, as in glm()

double dot(const double* a, const double* b, std::size_t size) {
  return lane_sum(size, [=](std::size_t i) { return a[i] * b[i]; });
}

void add_multiple(double* to, const double* x, double factor, std::size_t size) {
  PREPLINE_SIMD
  for (std::size_t i = 0; i < size; ++i) to[i] += factor * x[i];
}

struct Quadratic {
  double deviance = 0;
  Vector gradient;
  Sums information;  // the lower triangle
};

Quadratic expand(const Design& x, const double* outcome, const double* weights, bool is_logistic,
                 const Vector& at) {
  const std::size_t dense = x.n_numbers + 1;
  Quadratic sums{0, Vector(at.size(), 0.0), Sums(at.size(), at.size())};
  Vector row(dense, 1.0);
  std::vector<std::size_t> active;
  for (std::size_t i = 0; i < x.n_rows; ++i) {
    if (i % 256 == 0) checkpoint();
    std::copy_n(x.numbers + i * x.n_numbers, x.n_numbers, row.begin() + 1);
    double link = dot(row.data(), at.data(), dense);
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
  return sums;
}

// Solves h * x = b by Cholesky's method. An entry that the earlier ones determine is 0.
Vector solve(Sums h, Vector b) {
  const std::size_t size = b.size();
  Vector inverse(size, 0.0);
  for (std::size_t i = 0; i < size; ++i) {
    checkpoint();
    double* line = h[i];
    for (std::size_t j = 0; j < i; ++j) line[j] = (line[j] - dot(line, h[j], j)) * inverse[j];
    const double pivot = line[i] - dot(line, line, i);
    if (pivot > 1e-11 * line[i]) inverse[i] = 1 / std::sqrt(pivot);
    b[i] = (b[i] - dot(line, b.data(), i)) * inverse[i];
  }
  for (std::size_t i = size; i-- > 0;) {
    b[i] *= inverse[i];
    add_multiple(b.data(), h[i], -b[i], i);
  }
  return b;
}

// The step that minimises the quadratic plus the L1 penalty, by coordinate descent.
Vector descend(Sums h, Vector pull, const Vector& at, const Vector& l1, double tolerance) {
  const std::size_t size = at.size();
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) h[j][i] = h[i][j];
  }
  Vector next = at;
  double gain = tolerance + 1;
  for (int sweep = 0; sweep < kMostSweeps && gain > tolerance; ++sweep) {
    checkpoint();
    gain = 0;
    for (std::size_t j = 0; j < size; ++j) {
      if (!(h[j][j] > 0)) continue;
      const double free = pull[j] + h[j][j] * next[j];
      const double value = std::copysign(std::max(std::abs(free) - l1[j], 0.0), free) / h[j][j];
      if (value != next[j]) add_multiple(pull.data(), h[j], next[j] - value, size);
      gain += h[j][j] * (value - next[j]) * (value - next[j]);
      next[j] = value;
    }
  }
  add_multiple(next.data(), at.data(), -1, size);
  return next;
}

}  // namespace

Vector fit_linear(const Design& design, const double* outcome, const double* weights,
                  bool is_logistic, const Vector& l1, const Vector& l2) {
  const std::size_t size = l1.size();
  const bool has_l1 = *std::max_element(l1.begin(), l1.end()) > 0;
  const auto loss = [&](const Quadratic& sums, const Vector& b) {
    double total = sums.deviance;
    for (std::size_t j = 0; j < size; ++j)
      total += 2 * l1[j] * std::abs(b[j]) + l2[j] * b[j] * b[j];
    return total;
  };
  Vector at(size, 0.0);
  const auto expand_here = [&] {
    return widened([&] { return expand(design, outcome, weights, is_logistic, at); });
  };
  Quadratic sums = expand_here();
  for (int step = 0; step < kMostSteps; ++step) {
    const double before = loss(sums, at);
    for (std::size_t j = 0; j < size; ++j) {
      sums.information[j][j] += l2[j];
      sums.gradient[j] -= l2[j] * at[j];
    }
    Vector change =
        has_l1 ? descend(std::move(sums.information), sums.gradient, at, l1, 1e-15 * before)
               : widened([&] { return solve(std::move(sums.information), sums.gradient); });
    add_multiple(at.data(), change.data(), 1, size);
    if (!is_logistic) break;
    sums = expand_here();
    for (double share = 0.5; share > 1e-6 && !(loss(sums, at) <= before * (1 + 1e-12));
         share /= 2) {
      add_multiple(at.data(), change.data(), -share, size);
      sums = expand_here();
    }
    if (before - loss(sums, at) < kNegligible * (before + 0.1)) break;
  }
  return at;
}

}  // namespace prepline
