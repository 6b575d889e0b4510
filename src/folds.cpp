#include "core/folds.h"

#include <cmath>
#include <queue>

#include "convert.h"

using namespace prepline;

// Without keys, rows are numbered from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector deal_folds_cpp(SEXP keys, int n_rows, int n_folds, int seed) {
  const bool has_keys = keys != R_NilValue;
  require(n_rows >= 0 && n_folds > 0 && seed >= 0, "the folds are impossible");
  require(!has_keys || (TYPEOF(keys) == REALSXP && Rf_xlength(keys) == n_rows), "keys are wrong");
  Rcpp::IntegerVector folds(Rcpp::no_init(n_rows));
  for (int i = 0; i < n_rows; ++i) {
    const double key = has_keys ? REAL_ELT(keys, i) : i;
    require(std::abs(key) < 1e18, "a key is too large");
    folds[i] = fold_of(static_cast<std::int64_t>(key), n_folds, seed);
  }
  return folds;
}

// Gives each of some sizes in turn to the part that is furthest below its share, counted from 1.
// [[Rcpp::export(rng = false)]]
std::vector<int> deal_sizes_cpp(std::vector<double> sizes, std::vector<double> shares) {
  require(!shares.empty(), "there are no parts");
  using Fullness = std::pair<double, int>;
  std::priority_queue<Fullness, std::vector<Fullness>, std::greater<Fullness>> emptiest;
  for (std::size_t k = 0; k < shares.size(); ++k) emptiest.emplace(0.5 / shares[k], k);
  std::vector<int> parts;
  for (const double size : sizes) {
    const auto [fullness, part] = emptiest.top();
    emptiest.pop();
    emptiest.emplace(fullness + size / shares[part], part);
    parts.push_back(part + 1);
  }
  return parts;
}
