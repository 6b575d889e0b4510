#include "backfit.h"

#include <numeric>

#include "../vectors.h"
#include "correction.h"
#include "family.h"
#include "lines.h"
#include "posterior.h"

namespace prepline::additive {
namespace {

// On the scale of a logarithm: how far a value may move before the rows are linearised again, how
// far at once, and how far a variance may.
constexpr double kSafeMove = 1;
constexpr double kLongestMove = 2;
constexpr double kLongestVarianceMove = 1.5;

// A variance times the information stays where the posterior can be computed.
constexpr double kMostSignal = 1e10;

void average_in_bins(const Term& term, const std::vector<double>& masses,
                     std::vector<double>& values) {
  std::vector<double> sums(term.n_nodes + 1), weights(term.n_nodes + 1);
  for (std::size_t k = 0; k < term.n_nodes; ++k) {
    sums[term.bins[k]] += masses[k] * values[k];
    weights[term.bins[k]] += masses[k];
  }
  for (std::size_t k = 0; k < term.n_nodes; ++k) {
    values[k] = weights[term.bins[k]] > 0 ? sums[term.bins[k]] / weights[term.bins[k]] : 0;
  }
}

// Mends what rounding, or a limit on the move, left out of order.
void keep_order(const Term& term, std::vector<double>& values) {
  for (std::size_t k = 1; k < term.n_ordered; ++k) {
    if (term.direction * (values[k] - values[k - 1]) < 0) values[k] = values[k - 1];
  }
}

// The mean log variance of each kind, over the terms of one link.
std::vector<double> pooled_variances(const std::vector<Term>& terms, const LinkFit& link) {
  std::vector<double> sums, counts;
  for (std::size_t j = 0; j < terms.size(); ++j) {
    for (std::size_t c = 0; c < terms[j].kinds.size(); ++c) {
      const auto kind = static_cast<std::size_t>(terms[j].kinds[c]);
      sums.resize(std::max(sums.size(), kind + 1));
      counts.resize(sums.size());
      sums[kind] += std::log(link.terms[j].variances[c]);
      counts[kind] += 1;
    }
  }
  for (std::size_t kind = 0; kind < sums.size(); ++kind) sums[kind] /= std::max(counts[kind], 1.0);
  return sums;
}

class Backfitter {
 public:
  Backfitter(const Runtime& runtime, const AdditiveProblem& problem, AdditiveFit& fit)
      : problem_(problem),
        terms_(problem.terms),
        fit_(fit),
        rows_(runtime, problem.n_rows),
        likelihood_(problem, fit.links.size()),
        lines_(terms_, problem.weights, problem.n_rows),
        n_(std::accumulate(problem.weights, problem.weights + problem.n_rows, 0.0)) {
    for (std::size_t k = 0; k < fit.links.size(); ++k) start_link(k);
  }

  // Gives how much changed, in units of chi-square.
  double sweep(std::size_t k) {
    LinkFit& link = fit_.links[k];
    learn_dispersion(likelihood_.linearise(k, rows_), link);
    const std::vector<double> pooled = pooled_variances(terms_, link);
    double change = 0;
    for (std::size_t j = 0; j < terms_.size(); ++j) {
      const NodeSums sums = scores(j, link.terms[j]);
      Posterior posterior = solve_term(terms_[j], sums, link.terms[j].variances, Detail::kValues);
      if (problem_.learns_variances) {
        change +=
            learn_variances(terms_[j], posterior, total(sums.diagonal), pooled, link.terms[j]);
      }
      change += move(k, j, sums, std::move(posterior));
    }
    change += lines_.step(rows_, fit_.dispersion, link.terms, link.intercept);
    likelihood_.restore(k, rows_);
    return change;
  }

  void describe(std::size_t k) {
    LinkFit& link = fit_.links[k];
    likelihood_.linearise(k, rows_);
    for (std::size_t j = 0; j < terms_.size(); ++j) {
      TermFit& fit = link.terms[j];
      const NodeSums sums = scores(j, fit);
      Posterior posterior = solve_term(terms_[j], sums, fit.variances, Detail::kErrors);
      fit.errors = std::move(posterior.errors);
      fit.evidence = posterior.evidence;
      fit.masses = sums.masses();
      keep_freedoms(terms_[j], std::move(posterior.freedoms), fit);
    }
    link.curvatures = rows_.curvatures;
    link.gradients = rows_.residuals;
    for (std::size_t i = 0; i < problem_.n_rows; ++i) {
      link.curvatures[i] /= fit_.dispersion;
      link.gradients[i] *= link.curvatures[i];
    }
    likelihood_.restore(k, rows_);
  }

 private:
  void start_link(std::size_t k) {
    std::vector<double>& link = likelihood_.link(k);
    std::fill(link.begin(), link.end(), fit_.links[k].intercept);
    for (std::size_t j = 0; j < terms_.size(); ++j) {
      std::vector<double> values = fit_.links[k].terms[j].values;
      if (std::all_of(values.begin(), values.end(), [](double x) { return x == 0; })) continue;
      values.push_back(0);
      rows_.for_runs([&](std::size_t, Rows run) {
        add_values(terms_[j], values.data(), 1, run, link.data());
      });
    }
  }

  void learn_dispersion(double pearson, const LinkFit& link) {
    if (!problem_.learns_dispersion) return;
    double used = 1;
    for (const TermFit& fit : link.terms) used += total(fit.freedoms);
    fit_.dispersion =
        std::max(pearson * n_ / std::max(n_ - used, n_ / 4), problem_.least_dispersion);
  }

  // The term's sums as if its values were 0, over the dispersion.
  NodeSums scores(std::size_t j, const TermFit& fit) {
    NodeSums sums = rows_.sum(terms_[j]);
    correct_sums(terms_[j], fit.values, sums);
    add_multiple(sums.gradient.data(), sums.times(fit.values).data(), 1, fit.values.size());
    const double dispersion = fit_.dispersion * terms_[j].dispersion;
    for (std::vector<double>* part : {&sums.gradient, &sums.diagonal, &sums.beside}) {
      for (double& x : *part) x /= dispersion;
    }
    return sums;
  }

  static void keep_freedoms(const Term& term, std::vector<double> freedoms, TermFit& fit) {
    fit.freedoms = std::move(freedoms);
    if (term.line != nullptr) fit.freedoms[0] = std::min(fit.freedoms[0], fit.line_freedom);
  }

  // MacKay's fixed point, under a normal prior on the log variance about its kind's.
  double learn_variances(const Term& term, const Posterior& posterior, double mass,
                         const std::vector<double>& pooled, TermFit& fit) const {
    keep_freedoms(term, posterior.freedoms, fit);
    const double prior = 2 * problem_.pooling;
    double change = 0;
    for (std::size_t c = 0; c < fit.variances.size(); ++c) {
      const double above = std::log(fit.variances[c]) - pooled[term.kinds[c]];
      const double up = posterior.sizes[c] + prior * (1 + std::max(-above, 0.0));
      const double down = fit.freedoms[c] + prior * (1 + std::max(above, 0.0));
      const double step =
          std::clamp(std::log(up / down), -kLongestVarianceMove, kLongestVarianceMove);
      const double before = fit.variances[c];
      fit.variances[c] =
          std::clamp(before * std::exp(step), 1 / (kMostSignal * mass), kMostSignal / mass);
      change += fit.freedoms[c] * std::pow(std::log(fit.variances[c] / before), 2);
    }
    return change;
  }

  double move(std::size_t k, std::size_t j, const NodeSums& sums, Posterior posterior) {
    const Term& term = terms_[j];
    LinkFit& link = fit_.links[k];
    TermFit& fit = link.terms[j];
    std::vector<double>& values = posterior.values;
    const bool is_quadratic = problem_.family == Family::kGaussian;
    double farthest = 0;
    if (!is_quadratic) {
      for (std::size_t node = 0; node < term.n_nodes; ++node) {
        const double reach = kLongestMove + std::abs(fit.values[node]) / 2;
        values[node] = std::clamp(values[node], fit.values[node] - reach, fit.values[node] + reach);
        farthest = std::max(farthest, std::abs(values[node] - fit.values[node]));
      }
      stay_near_start(term, kLongestMove, values);
    }
    const std::vector<double> masses = sums.masses();
    if (term.bins != nullptr) average_in_bins(term, masses, values);
    keep_order(term, values);

    // The intercept that suits the values as they now are. It must be free to undo their move
    // for the rows that are already fitted, or those would be thrown off.
    double shift =
        (total(sums.gradient) - dot(masses.data(), values.data(), term.n_nodes)) / total(masses);
    const double limit = std::max(kLongestMove, farthest);
    if (!is_quadratic) shift = std::clamp(shift, -limit, limit);
    std::vector<double> change(term.n_nodes);
    double longest = 0;
    for (std::size_t node = 0; node < term.n_nodes; ++node) {
      change[node] = values[node] - fit.values[node] + shift;
      longest = std::max(longest, std::abs(change[node]));
    }
    const double size = dot(change.data(), sums.times(change).data(), term.n_nodes);
    link.intercept += shift;
    fit.values = std::move(values);
    fit.slope = posterior.slope;
    rows_.subtract(term, std::move(change));
    if (!is_quadratic && longest > kSafeMove) {
      likelihood_.restore(k, rows_);
      likelihood_.linearise(k, rows_);
    }
    return size;
  }

  const AdditiveProblem& problem_;
  const std::vector<Term>& terms_;
  AdditiveFit& fit_;
  WorkingRows rows_;
  Likelihood likelihood_;
  JointLines lines_;
  double n_;
};

}  // namespace

void backfit(const Runtime& runtime, const AdditiveProblem& problem, AdditiveFit& fit) {
  Backfitter fitter(runtime, problem, fit);
  const double enough =
      problem.tolerance * static_cast<double>(problem.terms.size() * fit.links.size());
  for (fit.sweeps = 0; fit.sweeps < problem.most_sweeps;) {
    double change = 0;
    for (std::size_t k = 0; k < fit.links.size(); ++k) {
      if (runtime.interrupted != nullptr && runtime.interrupted(0, 0)) throw Interrupted();
      change += fitter.sweep(k);
    }
    ++fit.sweeps;
    if (change <= enough) break;
  }
  for (std::size_t k = 0; k < fit.links.size(); ++k) fitter.describe(k);
}

}  // namespace prepline::additive
