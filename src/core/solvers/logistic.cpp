#include "logistic.h"

#include "armadillo.h"
#include "gram_root.h"

namespace prepline {
namespace {

constexpr int kMostSteps = 50;
constexpr double kNegligibleGain = 1e-9;  // in deviance

// Each row of the root begins at a column that the earlier ones do not determine.
arma::uvec find_independent(const arma::mat& information) {
  const std::vector<double> cells = gram_root(information.memptr(), information.n_cols, 1e-11);
  const arma::mat root(cells.data(), cells.size() / information.n_cols, information.n_cols);
  arma::uvec independent(information.n_cols, arma::fill::zeros);
  for (arma::uword j = 0, rank = 0; j < root.n_cols && rank < root.n_rows; ++j) {
    independent(j) = root(rank, j) != 0;
    rank += independent(j);
  }
  return independent;
}

// Minimises x'Hx / 2 - b'x over the `usable` entries by block principal pivoting: solve for the
// free ones, then swap all that break a condition, or only the last if that stops helping.
bool minimise(const arma::mat& h, const arma::vec& b, const arma::uvec& usable, bool non_negative,
              arma::vec& x) {
  arma::uvec free = usable;
  arma::uword fewest_broken = b.n_elem + 1;
  for (arma::uword round = 0; round < 100 + 10 * b.n_elem; ++round) {
    const arma::uvec at = arma::find(free);
    arma::mat upper;
    if (at.is_empty() || !arma::chol(upper, h.submat(at, at))) return false;
    const arma::vec half = arma::solve(arma::trimatl(upper.t()), b(at), arma::solve_opts::fast);
    x.zeros(b.n_elem);
    x(at) = arma::solve(arma::trimatu(upper), half, arma::solve_opts::fast);

    const arma::vec pull = b - h * x;
    std::vector<arma::uword> broken;
    for (arma::uword j = 1; non_negative && j < b.n_elem; ++j) {
      const bool wants_in = usable(j) && pull(j) > 1e-9 * h(j, j);
      if (free(j) ? x(j) < 0 : wants_in) broken.push_back(j);
    }
    if (broken.empty()) return x.is_finite();
    const bool helps = broken.size() < fewest_broken;
    fewest_broken = std::min<arma::uword>(fewest_broken, broken.size());
    for (auto j = helps ? broken.begin() : broken.end() - 1; j != broken.end(); ++j) free(*j) ^= 1;
  }
  return false;
}

}  // namespace

LogisticFit fit_logistic(const Evaluate& evaluate, const std::vector<double>& start,
                         const LogisticRules& rules) {
  const auto as_vector = [](const arma::vec& x) { return std::vector<double>(x.begin(), x.end()); };
  arma::vec at(start);
  arma::vec ridge(at.n_elem, arma::fill::value(rules.penalty));
  ridge(0) = 0;
  const auto loss = [&](const LogisticSums& sums, const arma::vec& x) {
    return sums.deviance + arma::dot(ridge, x % x);
  };

  LogisticFit fit;
  fit.sums = evaluate(start);
  arma::uvec usable;
  for (int step = 0; step < kMostSteps && !fit.converged; ++step) {
    arma::mat information(fit.sums.information[0], at.n_elem, at.n_elem);
    information.diag() += ridge;
    if (step == 0) usable = find_independent(information);
    const arma::vec gradient = arma::vec(fit.sums.gradient) - ridge % at;
    arma::vec next;
    if (!minimise(information, gradient + information * at, usable, rules.non_negative, next))
      break;

    fit.converged = arma::dot(next - at, information * (next - at)) < kNegligibleGain;
    const double limit = loss(fit.sums, at) + 1e-10 * std::abs(loss(fit.sums, at));
    for (int halving = 0; !fit.converged; ++halving) {
      fit.sums = evaluate(as_vector(next));
      if (loss(fit.sums, next) <= limit || halving == 20) break;
      next = (next + at) / 2;
    }
    at = next;
  }
  fit.coefficients = as_vector(at);
  for (const arma::uword is_usable : usable) fit.aliased.push_back(is_usable == 0);
  return fit;
}

}  // namespace prepline
