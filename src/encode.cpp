#include "convert.h"
#include "core/solvers/shrinkage.h"

using namespace prepline;
using Rcpp::_;

// For each column's sums by fold: the shrunk means without each fold in turn, then with all rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List shrink_means_cpp(Rcpp::List columns, Rcpp::List options, int threads) {
  const Fields fields(options);
  const Measure measure = to_measure(fields);
  const std::size_t n_folds = fields.count("n_folds");
  const std::optional<double> strength = fields.optional_number("strength");
  std::vector<Sums> sums;
  double cells = 0;
  for (const SEXP column : columns) {
    sums.push_back(to_sums(column));
    cells += static_cast<double>(Rf_xlength(column));
  }
  const auto solve = [&](std::size_t i) {
    std::vector<ShrunkMeans> fits;
    for (std::size_t fold = 0; fold < n_folds; ++fold) {
      fits.push_back(shrink_means(pool_folds(sums[i], n_folds, fold), measure, strength));
    }
    fits.push_back(shrink_means(pool_folds(sums[i], n_folds, std::nullopt), measure, strength));
    return fits;
  };
  const auto convert = [&](const std::vector<ShrunkMeans>& fits) {
    Rcpp::List by_fold(n_folds);
    for (std::size_t fold = 0; fold < n_folds; ++fold) by_fold[fold] = to_matrix(fits[fold].means);
    return Rcpp::List::create(_["by_fold"] = by_fold, _["full"] = to_matrix(fits.back().means),
                              _["strength"] = fits.back().strength);
  };
  return map_in_parallel(threads, sums.size(), cells, solve, convert);
}

// [[Rcpp::export(rng = false)]]
double prior_strength_cpp(SEXP sums, Rcpp::List options) {
  return prior_strength(to_sums(sums), to_measure(Fields(options)));
}
