#include "core/solvers/quantiles.h"

#include "convert.h"

using namespace prepline;

// A row for each probability and a column for each set of pre-bins: the quantiles or, given a
// matrix of `ranks`, the values of those. Without pre-bins they are NA.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix prebin_quantiles_cpp(Rcpp::List columns, std::vector<double> probabilities,
                                         std::vector<double> ranks) {
  Rcpp::NumericMatrix values(static_cast<int>(probabilities.size()), columns.size());
  require(ranks.empty() || static_cast<R_xlen_t>(ranks.size()) == values.size(),
          "ranks are missing");
  R_xlen_t next = 0;
  for (const SEXP column : columns) {
    const Fields prebins(column);
    const View<double> lower = prebins.numbers("lower");
    const View<double> upper = prebins.numbers("upper");
    const View<double> sums = prebins.numbers("sums");
    require(lower.size == upper.size && lower.size <= sums.size, "prebins differ in length");
    const Quantiles quantiles(lower.data, upper.data, sums.data, lower.size);
    for (const double p : probabilities) {
      values[next] = lower.size == 0 ? NA_REAL
                     : ranks.empty() ? quantiles.at(p)
                                     : quantiles.at_rank(ranks[next], p);
      ++next;
    }
  }
  return values;
}
