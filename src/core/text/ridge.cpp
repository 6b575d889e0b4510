#include "ridge.h"

#include <cmath>
#include <numeric>

namespace prepline {
namespace {

using Vector = std::vector<double>;

constexpr std::size_t kNoPart = kRidgeParts + 1;
constexpr double kInfinite = std::numeric_limits<double>::infinity();

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// The centred normal equations of the rows outside one part, solved by conjugate gradients. Each
// solution starts from the last, so a path of falling penalties costs little more than its end.
class Equations {
 public:
  Equations(const TermRows& texts, bool is_unit, const std::vector<RidgeRow>& rows,
            std::size_t left_out)
      : texts_(texts),
        is_unit_(is_unit),
        means_(texts.n_terms),
        diagonal_(texts.n_terms),
        residual_(texts.n_terms),
        weights_(texts.n_terms) {
    Vector by_text(texts.size()), sums(texts.size());
    for (const RidgeRow& row : rows) {
      if (row.part == left_out) continue;
      by_text[row.text] += row.weight;
      sums[row.text] += row.weight * row.y;
      total_ += row.weight;
      center_ += row.weight * row.y;
    }
    if (total_ > 0) center_ /= total_;
    for (std::size_t text = 0; text < texts.size(); ++text) {
      if (by_text[text] > 0) add_text(text, by_text[text], sums[text]);
    }
    target_ = dot(residual_, residual_);
  }

  double total() const { return total_; }
  double center() const { return center_; }
  double trace() const { return std::accumulate(diagonal_.begin(), diagonal_.end(), 0.0); }
  double intercept() const { return -dot(means_, weights_); }
  const Vector& weights() const { return weights_; }

  double terms_sum(std::size_t text) const {
    return texts_.dot(text, weights_.data()) * texts_.scale(text, is_unit_);
  }

  void solve(double penalty, double tolerance) {
    constexpr int kMostSteps = 1000;
    const std::size_t size = weights_.size();
    for (std::size_t j = 0; j < size; ++j) residual_[j] += (penalty_ - penalty) * weights_[j];
    penalty_ = penalty;
    Vector direction(size), scaled(size), product(size);
    double before = kInfinite;
    for (int step = 0; step < kMostSteps; ++step) {
      if (dot(residual_, residual_) <= tolerance * tolerance * target_) break;
      checkpoint();
      for (std::size_t j = 0; j < size; ++j) scaled[j] = residual_[j] / (diagonal_[j] + penalty);
      const double now = dot(residual_, scaled);
      const double carried = now / before;
      for (std::size_t j = 0; j < size; ++j) direction[j] = scaled[j] + carried * direction[j];
      multiply(direction, product);
      const double length = now / dot(direction, product);
      if (!std::isfinite(length)) break;
      for (std::size_t j = 0; j < size; ++j) {
        weights_[j] += length * direction[j];
        residual_[j] -= length * product[j];
      }
      before = now;
    }
  }

 private:
  void add_text(std::size_t text, double weight, double sum) {
    const double scale = texts_.scale(text, is_unit_);
    used_.emplace_back(text, weight * scale * scale);
    texts_.add_to(means_.data(), text, scale * weight / total_);
    texts_.add_to(residual_.data(), text, scale * (sum - weight * center_));
    for (std::size_t k = texts_.starts[text]; k < texts_.starts[text + 1]; ++k) {
      diagonal_[texts_.terms[k]] += used_.back().second * texts_.values[k] * texts_.values[k];
    }
  }

  void multiply(const Vector& x, Vector& product) const {
    const double shift = total_ * dot(means_, x);
    for (std::size_t j = 0; j < x.size(); ++j) product[j] = penalty_ * x[j] - shift * means_[j];
    for (const auto& [text, weight] : used_) {
      texts_.add_to(product.data(), text, weight * texts_.dot(text, x.data()));
    }
  }

  const TermRows& texts_;
  bool is_unit_;
  std::vector<std::pair<std::size_t, double>> used_;  // texts, and their scaled weights
  Vector means_, diagonal_, residual_, weights_;
  double total_ = 0, center_ = 0, target_ = 0, penalty_ = 0;
};

struct Trial {
  double gain = 0;      // the fall in held-out squared error, against predicting the mean
  double evidence = 0;  // the held-out covariance with the outcome, in standard errors
};

// parts[k] has learned from all but part k.
Trial try_penalty(std::vector<Equations>& parts, const std::vector<RidgeRow>& rows,
                  std::size_t n_units, double penalty) {
  constexpr double kRough = 0.01;
  Vector intercepts;
  for (Equations& part : parts) {
    part.solve(penalty, kRough);
    intercepts.push_back(part.intercept());
  }
  Trial trial;
  Vector by_unit(n_units);
  for (const RidgeRow& row : rows) {
    if (row.part >= parts.size()) continue;
    const double score = intercepts[row.part] + parts[row.part].terms_sum(row.text);
    const double excess = row.y - parts[row.part].center();
    trial.gain += row.weight * score * (2 * excess - score);
    by_unit[row.unit] += row.weight * score * excess;
  }
  const double spread = std::sqrt(dot(by_unit, by_unit));
  if (spread > 0) trial.evidence = std::accumulate(by_unit.begin(), by_unit.end(), 0.0) / spread;
  return trial;
}

// Lowers the penalty until held-out rows stop gaining, and takes the top of a parabola there.
double search_penalty(std::vector<Equations>& parts, const std::vector<RidgeRow>& rows,
                      std::size_t n_units, double largest, double smallest) {
  constexpr double kStep = 3;
  // Each two parts judge each other, so noise spreads by 1.4 standard errors and not by 1.
  constexpr double kLeastEvidence = 3;
  std::vector<Trial> trials;
  std::size_t best = 0;
  for (double penalty = largest; penalty >= smallest; penalty /= kStep) {
    trials.push_back(try_penalty(parts, rows, n_units, penalty));
    if (trials.back().gain > trials[best].gain) best = trials.size() - 1;
    if (trials.size() - best > (trials[best].gain > 0 ? 1 : 3)) break;
  }
  if (trials.empty() || trials[best].gain <= 0 || trials[best].evidence < kLeastEvidence) {
    return kInfinite;
  }
  auto steps = static_cast<double>(best);
  if (best > 0 && best + 1 < trials.size()) {
    const double rise = trials[best].gain - trials[best - 1].gain;
    const double fall = trials[best].gain - trials[best + 1].gain;
    steps += (rise - fall) / (rise + fall) / 2;
  }
  return largest / std::pow(kStep, steps);
}

double choose_penalty(const TermRows& texts, bool is_unit, const std::vector<RidgeRow>& rows,
                      const Equations& all) {
  constexpr double kFewUnits = 100, kRowsOfLevel = 5, kManyUnits = 15000;
  std::size_t n_units = 0;
  for (const RidgeRow& row : rows) n_units = std::max(n_units, row.unit + 1);
  std::vector<bool> is_present(n_units);
  for (const RidgeRow& row : rows) is_present[row.unit] = true;
  const auto present = static_cast<double>(std::count(is_present.begin(), is_present.end(), true));
  const double trace = all.trace();
  if (!(trace > 0)) return kInfinite;
  // A few texts that keep repeating are levels, which say nothing of each other when held out. Each
  // is shrunk as if by a few more rows.
  if (present <= kFewUnits && all.total() >= kRowsOfLevel * present) {
    return kRowsOfLevel * trace / all.total();
  }
  std::vector<Equations> parts;
  for (std::size_t k = 0; k < (present > kManyUnits ? 1 : kRidgeParts); ++k) {
    parts.emplace_back(texts, is_unit, rows, k);
  }
  return search_penalty(parts, rows, n_units, trace / 10, trace / present / 100);
}

}  // namespace

RidgeFit fit_term_ridge(const TermRows& texts, bool is_unit, const std::vector<RidgeRow>& rows,
                        double tolerance) {
  Equations all(texts, is_unit, rows, kNoPart);
  RidgeFit fit{Vector(texts.n_terms + 1), choose_penalty(texts, is_unit, rows, all)};
  if (fit.penalty == kInfinite) return fit;
  all.solve(fit.penalty, tolerance);
  fit.coefficients[0] = all.intercept();
  std::copy(all.weights().begin(), all.weights().end(), fit.coefficients.begin() + 1);
  return fit;
}

}  // namespace prepline
