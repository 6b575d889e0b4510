#include <cmath>

#include "convert.h"
#include "core/additive/backfit.h"
#include "core/additive/residuals.h"

using namespace prepline;
using namespace prepline::additive;
using Rcpp::_;

namespace {

// The vector's data, or null if it is absent.
template <typename T>
const T* sized(View<T> view, std::size_t size) {
  require(view.size == 0 || view.size == size, "the model's inputs differ in length");
  return view.data;
}

template <typename T>
void require_within(const T* x, std::size_t size, std::size_t most) {
  bool is_within = true;
  const auto last = static_cast<T>(most);
  for (std::size_t i = 0; i < size; ++i) is_within &= (x[i] >= 1) & (x[i] <= last);
  require(is_within, "a position is out of range");
}

// `list` is a term of R/model-additive-terms.R, with the positions of its `rows`.
Term to_term(SEXP list, std::size_t n_rows) {
  const Fields fields(list);
  Term term;
  const std::size_t size = term.n_nodes = fields.numbers("n").size;
  require(size > 0 && static_cast<std::size_t>(Rf_xlength(fields.get("rows"))) == n_rows,
          "a term has no nodes or no rows");
  if (TYPEOF(fields.get("rows")) == INTSXP) {
    require_within(term.nodes = fields.integers("rows").data, n_rows, size);
  } else {
    require_within(term.positions = fields.numbers("rows").data, n_rows, size);
  }
  const View<double> kernels = fields.numbers("kernels");
  term.kinds = fields.integers("kinds").copy();
  require_within(term.kinds.data(), term.kinds.size(), 100);
  require(kernels.size == 0 ? term.kinds.size() == 1 && term.nodes != nullptr
                            : kernels.size == size * size * term.kinds.size(),
          "a term's kernels do not match its nodes");
  for (std::size_t at = 0; at < kernels.size; at += size * size)
    term.kernels.push_back(&kernels[at]);
  term.line = sized(fields.numbers("line"), size);
  term.direction = static_cast<int>(fields.optional_number("direction").value_or(0));
  if (term.direction != 0) {
    term.n_ordered = fields.count("n_ordered");
    require(term.n_ordered > 1 && term.n_ordered <= size, "a term has no nodes to keep in order");
  }
  term.bins = sized(fields.integers("bins"), size);
  if (term.bins != nullptr) require_within(term.bins, size, size);
  term.dispersion = fields.optional_number("dispersion").value_or(1);
  if (fields.has("correction")) {
    const auto part = [&, parts = Fields(fields.get("correction"))](const char* name) {
      require(parts.numbers(name).size == size, "a term's correction does not match it");
      return parts.numbers(name).data;
    };
    term.correction = {part("start"), part("gradient"), part("information")};
  }
  return term;
}

std::vector<Term> to_terms(const Rcpp::List& lists, std::size_t n_rows) {
  std::vector<Term> terms;
  for (const SEXP list : lists) terms.push_back(to_term(list, n_rows));
  return terms;
}

LinkFit to_link(SEXP list, const std::vector<Term>& terms) {
  const Fields fields(list);
  LinkFit link;
  link.intercept = fields.number("intercept");
  const Rcpp::List fits(fields.get("terms"));
  require(static_cast<std::size_t>(fits.size()) == terms.size(), "each term needs a start");
  for (std::size_t j = 0; j < terms.size(); ++j) {
    const Fields own(VECTOR_ELT(fits, j));
    TermFit& fit = link.terms.emplace_back();
    fit.values = own.numbers("values").copy();
    fit.variances = own.numbers("variances").copy();
    fit.freedoms = own.numbers("freedoms").copy();
    require(fit.values.size() == terms[j].n_nodes && fit.variances.size() == terms[j].kinds.size(),
            "a term's start does not match it");
  }
  return link;
}

Rcpp::List from_link(const LinkFit& link) {
  Rcpp::List terms(link.terms.size());
  for (std::size_t j = 0; j < link.terms.size(); ++j) {
    const TermFit& fit = link.terms[j];
    terms[j] = Rcpp::List::create(_["values"] = fit.values, _["variances"] = fit.variances,
                                  _["freedoms"] = fit.freedoms, _["slope"] = fit.slope,
                                  _["errors"] = fit.errors, _["masses"] = fit.masses,
                                  _["evidence"] = fit.evidence);
  }
  return Rcpp::List::create(_["intercept"] = link.intercept, _["terms"] = terms,
                            _["gradients"] = link.gradients, _["curvatures"] = link.curvatures);
}

Residuals to_residuals(SEXP link) {
  const View<double> gradients = Fields(link).numbers("gradients");
  const View<double> curvatures = Fields(link).numbers("curvatures");
  require(gradients.size == curvatures.size, "the residuals differ in length");
  return {gradients.size, gradients.data, curvatures.data};
}

}  // namespace

// `rules` has the fields of AdditiveProblem, and the `dispersion` to start from.
// [[Rcpp::export(rng = false)]]
Rcpp::List backfit_cpp(Rcpp::List terms, Rcpp::List links, SEXP rules, int threads) {
  const Fields fields(rules);
  AdditiveProblem problem;
  const View<double> outcome = fields.numbers("outcome");
  problem.n_rows = outcome.size;
  problem.outcome = outcome.data;
  problem.weights = sized(fields.numbers("weights"), outcome.size);
  problem.offsets = sized(fields.numbers("offsets"), outcome.size);
  problem.family = fields.choice<Family>("family", {{"gaussian", Family::kGaussian},
                                                    {"binomial", Family::kBinomial},
                                                    {"poisson", Family::kPoisson},
                                                    {"multinomial", Family::kMultinomial}});
  require(problem.weights != nullptr && links.size() > 0, "the model has no rows or no links");
  problem.terms = to_terms(terms, outcome.size);
  problem.learns_variances = fields.flag("learns_variances");
  problem.pooling = fields.amount("pooling");
  problem.learns_dispersion = fields.has("least_dispersion");
  problem.least_dispersion = fields.optional_number("least_dispersion").value_or(0);
  problem.most_sweeps = fields.count("most_sweeps");
  problem.tolerance = fields.amount("tolerance");

  AdditiveFit fit;
  fit.dispersion = fields.number("dispersion");
  for (const SEXP link : links) fit.links.push_back(to_link(link, problem.terms));
  interruptible([&] { backfit(runtime_with(threads), problem, fit); });
  Rcpp::List fitted(fit.links.size());
  for (std::size_t k = 0; k < fit.links.size(); ++k) fitted[k] = from_link(fit.links[k]);
  return Rcpp::List::create(_["links"] = fitted, _["dispersion"] = fit.dispersion,
                            _["sweeps"] = static_cast<double>(fit.sweeps));
}

// The evidence and the variance of each pair of `axes`, which are terms with one kernel.
// [[Rcpp::export(rng = false)]]
Rcpp::List score_pairs_cpp(Rcpp::List axes, std::vector<int> first, std::vector<int> second,
                           SEXP link, int threads) {
  const Residuals residuals = to_residuals(link);
  const std::vector<Term> terms = to_terms(axes, residuals.n_rows);
  for (const Term& term : terms) {
    require(term.nodes != nullptr && term.kinds.size() == 1,
            "an axis needs nodes and one variance");
  }
  require(first.size() == second.size(), "pairs need two axes");
  require_within(first.data(), first.size(), terms.size());
  require_within(second.data(), second.size(), terms.size());
  const auto sum = [&](std::size_t i) {
    return std::pair(i, sum_pair(terms[first[i] - 1], terms[second[i] - 1], residuals));
  };
  const auto score = [&](const std::pair<std::size_t, NodeSums>& summed) {
    const auto& [i, sums] = summed;
    const PairScore best = score_pair(terms[first[i] - 1], terms[second[i] - 1], sums);
    return Rcpp::NumericVector::create(best.evidence, best.variance);
  };
  const auto cells = static_cast<double>(first.size() * residuals.n_rows);
  return map_in_parallel(threads, first.size(), cells, sum, score);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List group_dispersions_cpp(Rcpp::List terms, SEXP link, SEXP grouping, int threads) {
  const Residuals residuals = to_residuals(link);
  const std::vector<Term> all = to_terms(terms, residuals.n_rows);
  const Fields fields(grouping);
  const int* order = sized(fields.integers("order"), residuals.n_rows);
  const int* groups = sized(fields.integers("groups"), residuals.n_rows);
  const double* copies = sized(fields.numbers("copies"), residuals.n_rows);
  require(order != nullptr && groups != nullptr && copies != nullptr, "the groups are incomplete");
  require_within(order, residuals.n_rows, residuals.n_rows);
  return map_in_parallel(
      threads, all.size(), static_cast<double>(all.size() * residuals.n_rows),
      [&](std::size_t j) { return group_dispersion(all[j], residuals, order, groups, copies); },
      [](double dispersion) { return Rcpp::wrap(dispersion); });
}
