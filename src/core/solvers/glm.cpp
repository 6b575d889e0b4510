// Each step minimises a quadratic model of the penalised deviance, and is halved while the true
// loss rises. With an L1 penalty coordinate descent finds the step; otherwise it is solved exactly.
#include "glm.h"

#include <algorithm>
#include <cmath>

#include "../vectors.h"

namespace prepline {
namespace {

using Vector = std::vector<double>;
constexpr int kMostSteps = 50;
constexpr int kMostHalvings = 20;
constexpr int kMostSweeps = 10000;
constexpr double kNegligibleGain = 1e-9;  // in deviance

// Unlike LAPACK's, this factor can be interrupted, and skips a column that earlier ones determine.
class Cholesky {
 public:
  explicit Cholesky(std::size_t size) : cells_(size * (size + 1) / 2), inverse_(size) {}
  bool has(std::size_t column) const { return inverse_[column] > 0; }
  bool has_skipped() const { return has_skipped_; }

  void factor(const Sums& h, const Vector& ridge, const std::vector<int>& held, double rounding) {
    has_skipped_ = false;
    for (std::size_t i = 0; i < inverse_.size(); ++i) {
      checkpoint();
      inverse_[i] = 0;
      if (held[i]) continue;
      widened([&] { forward(h[i], row(i), i); });
      const double own = h[i][i] + ridge[i], pivot = own - dot(row(i), row(i), i);
      // The error in a pivot grows with the terms that cancel to give it.
      double terms = 0;
      if (rounding > 0) {
        const Vector slopes = backward(Vector(row(i), row(i) + i));
        for (std::size_t j = 0; j < i; ++j) terms += slopes[j] * slopes[j] * (h[j][j] + ridge[j]);
      }
      if (pivot > 1e-11 * own + rounding * terms) inverse_[i] = 1 / std::sqrt(pivot);
      has_skipped_ |= !has(i);
    }
  }
  // Held and skipped columns get 0.
  Vector solve(Vector b) {
    forward(b.data(), b.data(), b.size());
    return backward(std::move(b));
  }

 private:
  double* row(std::size_t i) { return cells_.data() + i * (i + 1) / 2; }
  void forward(const double* b, double* x, std::size_t size) {
    for (std::size_t j = 0; j < size; ++j) x[j] = (b[j] - dot(x, row(j), j)) * inverse_[j];
  }
  Vector backward(Vector x) {
    for (std::size_t j = x.size(); j-- > 0;) {
      x[j] *= inverse_[j];
      add_multiple(x.data(), row(j), -x[j], j);
    }
    return x;
  }

  Vector cells_, inverse_;  // the lower triangle by rows, and 1 over its diagonal
  bool has_skipped_ = false;
};

double penalised_loss(const GlmFit& fit, const GlmRules& rules) {
  return fit.sums.deviance + lane_sum(fit.coefficients.size(), [&](std::size_t j) {
           const double b = std::abs(fit.coefficients[j]);
           return (2 * rules.l1[j] + rules.l2[j] * b) * b;
         });
}

// The information, with its ridge, times `x`.
Vector curvature_times(const GlmFit& fit, const GlmRules& rules, const Vector& x) {
  Vector product(x.size());
  for (std::size_t j = 0; j < x.size(); ++j) {
    product[j] = dot(fit.sums.information[j], x.data(), j + 1) + rules.l2[j] * x[j];
    add_multiple(product.data(), fit.sums.information[j], x[j], j);
  }
  return product;
}

// Block principal pivoting keeps slopes from going negative: hold some at 0 and solve for the rest,
// then swap all that break a condition, or only the last if that stops helping. Empty on failure.
Vector solve_step(GlmFit& fit, const GlmRules& rules, Cholesky& root, bool is_first) {
  const Vector &at = fit.coefficients, &gradient = fit.sums.gradient;
  const std::size_t size = at.size();
  const auto pull_after = [&](const Vector& change) {
    Vector pull = curvature_times(fit, rules, change);
    for (std::size_t j = 0; j < size; ++j) pull[j] = gradient[j] - rules.l2[j] * at[j] - pull[j];
    return pull;
  };
  std::vector<int> held = fit.aliased;
  for (std::size_t round = 0, fewest_broken = size; round < 100 + 10 * size; ++round) {
    const bool finds_aliases = is_first && round == 0;
    root.factor(fit.sums.information, rules.l2, held, finds_aliases ? rules.rounding : 0);
    Vector change(size, 0.0);
    for (std::size_t j = 0; j < size; ++j) {
      if (finds_aliases) fit.aliased[j] = held[j] = !root.has(j);
      if (held[j]) change[j] = -at[j];
    }
    if (!root.has(0)) break;
    add_multiple(change.data(), root.solve(pull_after(change)).data(), 1, size);
    if (!rules.non_negative) return change;

    const Vector pull = pull_after(change);
    std::vector<std::size_t> broken;
    for (std::size_t j = 1; j < size; ++j) {
      const bool wants_in = pull[j] > 1e-9 * (fit.sums.information[j][j] + rules.l2[j]);
      if (held[j] ? wants_in && !fit.aliased[j] : at[j] + change[j] < 0) broken.push_back(j);
    }
    if (broken.empty()) return change;
    const bool helps = broken.size() < fewest_broken;
    fewest_broken = std::min(fewest_broken, broken.size());
    for (auto j = helps ? broken.begin() : broken.end() - 1; j != broken.end(); ++j) held[*j] ^= 1;
  }
  return {};
}

Vector descend_step(GlmFit& fit, const GlmRules& rules, double tolerance) {
  const std::size_t size = fit.coefficients.size();
  Sums& h = fit.sums.information;
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) h[j][i] = h[i][j];
  }
  Vector next = fit.coefficients, pull = fit.sums.gradient;
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    checkpoint();
    double gain = 0;
    for (std::size_t j = 0; j < size; ++j) {
      const double curvature = h[j][j] + rules.l2[j];
      if (!(curvature > 0)) continue;
      double free = pull[j] + h[j][j] * next[j];
      if (rules.non_negative && j > 0) free = std::max(free, 0.0);
      const double shrunk = std::copysign(std::max(std::abs(free) - rules.l1[j], 0.0), free);
      const double value = shrunk / curvature;
      if (value != next[j]) add_multiple(pull.data(), h[j], next[j] - value, size);
      gain += curvature * (value - next[j]) * (value - next[j]);
      next[j] = value;
    }
    if (!(gain > tolerance)) break;
  }
  add_multiple(next.data(), fit.coefficients.data(), -1, size);
  return next;
}

}  // namespace

GlmFit fit_glm(const std::function<GlmSums(const Vector&)>& evaluate, const Vector& start,
               const GlmRules& rules) {
  const std::size_t size = start.size();
  const bool has_l1 = *std::max_element(rules.l1.begin(), rules.l1.end()) > 0;
  Cholesky root(has_l1 ? 0 : size);
  GlmFit fit{start, std::vector<int>(size, 0), evaluate(start)};
  for (int n_steps = 0; n_steps < kMostSteps; ++n_steps) {
    const double before = penalised_loss(fit, rules), scale = std::abs(before);
    const Vector change = has_l1 ? descend_step(fit, rules, 1e-15 * scale)
                                 : solve_step(fit, rules, root, n_steps == 0);
    if (change.empty()) break;
    const double gain = dot(change.data(), curvature_times(fit, rules, change).data(), size);
    if (!rules.is_quadratic && !std::isfinite(gain)) break;
    add_multiple(fit.coefficients.data(), change.data(), 1, size);

    // A step that is exact or tiny is not worth a pass over the rows.
    const bool is_last = rules.is_quadratic || gain < kNegligibleGain;
    for (int halvings = 0; !is_last; ++halvings) {
      fit.sums = {};  // so that the next matrix can reuse this one's memory
      fit.sums = evaluate(fit.coefficients);
      if (penalised_loss(fit, rules) <= before + 1e-10 * scale || halvings == kMostHalvings) break;
      add_multiple(fit.coefficients.data(), change.data(), -std::ldexp(0.5, -halvings), size);
    }
    if (is_last || std::abs(before - penalised_loss(fit, rules)) < rules.tolerance * scale) {
      // Under separation a column may have stopped only because it lost its information.
      fit.converged = n_steps == 0 || !root.has_skipped();
      break;
    }
  }
  return fit;
}

}  // namespace prepline
