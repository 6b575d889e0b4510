#include "convert.h"
#include "core/solvers/correlated.h"
#include "core/solvers/fold_auc.h"
#include "core/solvers/gram_root.h"

using namespace prepline;

// [[Rcpp::export(rng = false)]]
std::vector<int> find_correlated_cpp(Rcpp::NumericMatrix strength, double cutoff) {
  return find_correlated(strength.begin(), strength.ncol(), cutoff);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix gram_root_cpp(Rcpp::NumericMatrix gram, double precision) {
  const int size = gram.ncol();
  std::vector<double> root;
  interruptible([&] {
    parallel_for(runtime_with(1), 1, 0,
                 [&](std::size_t) { root = gram_root(gram.begin(), size, precision); });
  });
  return Rcpp::NumericMatrix(static_cast<int>(root.size() / size), size, root.begin());
}

// `sums` has each fold's others and events, and each column of `learns` marks the folds that one of
// the `tested` may learn from. With `values` the scores follow their trend, and otherwise the
// rates.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix fold_aucs_cpp(Rcpp::NumericMatrix sums, std::vector<int> tested,
                                  Rcpp::LogicalMatrix learns, SEXP values) {
  const std::size_t size = sums.nrow();
  const int n_folds = learns.nrow();
  require(sums.ncol() == 2 * n_folds && static_cast<std::size_t>(learns.ncol()) == tested.size(),
          "sums and folds do not match");
  const bool has_values = values != R_NilValue;
  const auto numbers = has_values ? Rcpp::as<std::vector<double>>(values) : std::vector<double>();
  require(!has_values || numbers.size() + 1 == size, "sums and values do not match");
  const auto add_fold = [&](int fold, std::vector<ClassCounts>& groups) {
    require(fold >= 0 && fold < n_folds, "a fold is unknown");
    const double* const others = sums.begin() + 2 * fold * size;
    for (std::size_t i = 0; i < size; ++i) groups[i] += {others[i], others[size + i]};
  };
  Rcpp::NumericMatrix results(2, learns.ncol());
  for (int k = 0; k < learns.ncol(); ++k) {
    std::vector<ClassCounts> learned(size), own(size);
    for (int fold = 0; fold < n_folds; ++fold) {
      if (learns(fold, k)) add_fold(fold, learned);
    }
    add_fold(tested[k] - 1, own);
    const FoldAuc auc =
        fold_auc(has_values ? trend_scores(learned, numbers) : rate_scores(learned), own);
    results(0, k) = auc.excess;
    results(1, k) = auc.variance;
  }
  return results;
}
