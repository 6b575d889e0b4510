#include "core/folds.h"

#include "convert.h"

// Without keys, rows are numbered from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector deal_folds_cpp(SEXP keys, int n_rows, int n_folds, int seed) {
  const double* key = Rf_isNull(keys) ? nullptr : REAL_RO(keys);
  Rcpp::IntegerVector folds(Rcpp::no_init(n_rows));
  for (int i = 0; i < n_rows; ++i) {
    folds[i] = prepline::fold_of(key ? static_cast<std::int64_t>(key[i]) : i, n_folds, seed);
  }
  return folds;
}
