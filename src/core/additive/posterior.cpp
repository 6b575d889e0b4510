#include "posterior.h"

#include <cmath>

#include "../solvers/armadillo.h"
#include "../vectors.h"

namespace prepline::additive {
namespace {

// The part of the log evidence that comes from leaving the intercept free. `precision` is the
// intercept's with the term, and `mass` without it.
double intercept_evidence(double intercept, double precision, double score, double mass) {
  return (intercept * intercept * precision - score * score / mass - std::log(precision / mass)) /
         2;
}

Posterior solve_independent(const NodeSums& sums, double variance, Detail detail) {
  const std::vector<double>& scores = sums.gradient;
  const std::size_t size = scores.size();
  std::vector<double> kept(size);
  double precision = 0, squares = 0, pull = 0;
  for (std::size_t k = 0; k < size; ++k) {
    kept[k] = 1 / (1 + variance * sums.diagonal[k]);
    const double weight = sums.diagonal[k] * kept[k];
    precision += weight;
    squares += weight * weight;
    pull += scores[k] * kept[k];
  }
  Posterior result;
  const double intercept = pull / precision;
  for (std::size_t k = 0; k < size; ++k) {
    result.values.push_back(variance * kept[k] * (scores[k] - sums.diagonal[k] * intercept));
  }
  result.sizes = {dot(result.values.data(), result.values.data(), size) / variance};
  result.freedoms = {variance * (precision - squares / precision)};
  if (detail == Detail::kValues) return result;

  const double mass = total(sums.diagonal);
  result.evidence = intercept_evidence(intercept, precision, total(scores), mass);
  // A level moves against the intercept by the share of it that is not shrunk away.
  double of_mean = 0, mean_share = 0;
  for (std::size_t k = 0; k < size; ++k) {
    const double share = sums.diagonal[k] / mass;
    result.evidence += (variance * kept[k] * scores[k] * scores[k] + std::log(kept[k])) / 2;
    of_mean += share * share * variance * kept[k];
    mean_share += share * kept[k];
  }
  for (std::size_t k = 0; k < size; ++k) {
    const double own = (1 - 2 * sums.diagonal[k] / mass) * variance * kept[k] + of_mean;
    result.errors.push_back(
        std::sqrt(std::max(own, 0.0) + std::pow(kept[k] - mean_share, 2) / precision));
  }
  return result;
}

// The bidiagonal root L of the information, with a little added so that every node has some.
class Root {
 public:
  explicit Root(const NodeSums& sums) : on_(sums.diagonal.size()), below_(on_.size()) {
    const double least = 1e-10 * total(sums.diagonal) / static_cast<double>(on_.size());
    for (std::size_t k = 0; k < on_.size(); ++k) {
      const double taken = k > 0 ? below_[k - 1] * below_[k - 1] : 0;
      on_[k] = std::sqrt(std::max(sums.diagonal[k] - taken, 0.0) + least);
      below_[k] = sums.beside[k] / on_[k];
    }
  }

  // x becomes L' x L.
  void wrap_inside(arma::mat& x) const {
    for (int side = 0; side < 2; ++side) {
      for (arma::uword k = 0; k < x.n_cols; ++k) {
        x.col(k) *= on_[k];
        if (k + 1 < x.n_cols) add_multiple(x.colptr(k), x.colptr(k + 1), below_[k], x.n_rows);
      }
      arma::inplace_trans(x);
    }
  }

  // x becomes x L'.
  void multiply(arma::mat& x) const {
    for (arma::uword k = x.n_cols; k-- > 0;) {
      x.col(k) *= on_[k];
      if (k > 0) add_multiple(x.colptr(k), x.colptr(k - 1), below_[k - 1], x.n_rows);
    }
  }

  arma::vec divide(arma::vec x) const {
    for (arma::uword k = 0; k < x.n_elem; ++k) {
      x[k] = (x[k] - (k > 0 ? below_[k - 1] * x[k - 1] : 0)) / on_[k];
    }
    return x;
  }

 private:
  std::vector<double> on_;
  std::vector<double> below_;
};

// What must be added to the scores to keep the values in order: Hildreth's method on the dual.
arma::vec ordering_force(const Term& term, const arma::vec& values, const arma::mat& covariance) {
  const arma::uword last = term.n_ordered - 1;
  const arma::mat gram = arma::diff(arma::diff(covariance.submat(0, 0, last, last)), 1, 1);
  arma::vec gaps = term.direction * arma::diff(values.head(last + 1));
  arma::vec multipliers(last, arma::fill::zeros);
  for (int round = 0; round < 500; ++round) {
    double moved = 0;
    for (arma::uword k = 0; k < last; ++k) {
      if (!(gram(k, k) > 0)) continue;
      const double step = std::max(-gaps[k] / gram(k, k), -multipliers[k]);
      if (step == 0) continue;
      multipliers[k] += step;
      add_multiple(gaps.memptr(), gram.colptr(k), step, last);
      moved += step * step * gram(k, k);
    }
    if (moved < 1e-8) break;
  }
  arma::vec force(values.n_elem, arma::fill::zeros);
  force.subvec(1, last) += term.direction * multipliers;
  force.head(last) -= term.direction * multipliers;
  return force;
}

// With prior covariance C and information T = L L', the values are C a, where a = (I + T C)^-1 s.
// Nothing inverts C or T, either of which may be singular.
Posterior solve_correlated(const Term& term, const NodeSums& sums,
                           const std::vector<double>& variances, Detail detail) {
  const arma::uword size = term.n_nodes;
  arma::mat prior(size, size, arma::fill::zeros);
  for (std::size_t c = 0; c < variances.size(); ++c) {
    add_multiple(prior.memptr(), term.kernels[c], variances[c], prior.n_elem);
  }
  const Root root(sums);
  arma::mat inner = prior;
  root.wrap_inside(inner);
  inner = arma::symmatl(inner);
  inner.diag() += 1;
  arma::mat half;
  if (!arma::inv_sympd(half, inner)) half = arma::pinv(inner);
  root.multiply(half);
  arma::inplace_trans(half);
  arma::mat weights = half;
  root.multiply(weights);
  const arma::vec shared = arma::sum(weights, 1);
  const double precision = arma::accu(shared);
  weights -= shared * (shared.t() / precision);

  Posterior result;
  double intercept = 0;
  const arma::vec scores(sums.gradient);
  const auto solve = [&](const arma::vec& at) -> arma::vec {
    const arma::vec pulls = half * root.divide(at);
    intercept = arma::accu(pulls) / precision;
    return pulls - shared * intercept;
  };
  const auto covariance = [&]() -> arma::mat { return prior - prior * weights * prior; };
  arma::vec pulls = solve(scores);
  arma::vec values = prior * pulls;
  if (detail != Detail::kValues) {
    const arma::vec masses(sums.masses());
    const double mass = arma::accu(masses);
    double log_determinant = 0, sign = 0;
    arma::log_det(log_determinant, sign, inner);
    result.evidence =
        (arma::dot(scores, prior * (pulls + shared * intercept)) - log_determinant) / 2 +
        intercept_evidence(intercept, precision, arma::accu(scores), mass);
    if (detail == Detail::kEvidence) return result;
    const arma::mat spread = covariance();
    const arma::vec with_mean = spread * masses / mass;
    const arma::vec own = spread.diag() - 2 * with_mean + arma::dot(with_mean, masses) / mass;
    for (const double variance : own) result.errors.push_back(std::sqrt(std::max(variance, 0.0)));
  }
  if (term.direction != 0 &&
      arma::any(term.direction * arma::diff(values.head(term.n_ordered)) < 0)) {
    pulls = solve(scores + ordering_force(term, values, covariance()));
    values = prior * pulls;
  }
  result.values.assign(values.begin(), values.end());
  const arma::mat pairs = pulls * pulls.t();
  for (std::size_t c = 0; c < variances.size(); ++c) {
    const auto part = [&](const arma::mat& x) {
      return std::max(variances[c] * dot(term.kernels[c], x.memptr(), x.n_elem), 0.0);
    };
    result.sizes.push_back(part(pairs));
    result.freedoms.push_back(part(weights));
  }
  if (term.line != nullptr) result.slope = variances[0] * dot(term.line, pulls.memptr(), size);
  return result;
}

}  // namespace

Posterior solve_term(const Term& term, const NodeSums& sums, const std::vector<double>& variances,
                     Detail detail) {
  return term.kernels.empty() ? solve_independent(sums, variances[0], detail)
                              : solve_correlated(term, sums, variances, detail);
}

std::vector<double> solve_ridge(std::vector<double> gram, const std::vector<double>& penalties,
                                std::vector<double>& gradient) {
  const arma::vec ridge(penalties);
  arma::mat matrix(gram.data(), ridge.n_elem, ridge.n_elem, false, true);
  matrix.diag() += ridge;
  arma::mat inverse;
  if (!arma::inv_sympd(inverse, matrix)) return {};
  const arma::vec solution = inverse * arma::vec(gradient);
  gradient.assign(solution.begin(), solution.end());
  const arma::vec freedoms = 1 - inverse.diag() % ridge;
  return {freedoms.begin(), freedoms.end()};
}

std::vector<double> column_covariances(std::vector<double> columns, std::size_t n_columns,
                                       const std::vector<double>& weights) {
  arma::mat x(columns.data(), weights.size(), n_columns, false, true);
  const arma::vec shares = arma::vec(weights) / total(weights);
  x.each_row() -= shares.t() * x;
  x.each_col() %= arma::sqrt(shares);
  const arma::mat products = x.t() * x;
  return {products.begin(), products.end()};
}

}  // namespace prepline::additive
