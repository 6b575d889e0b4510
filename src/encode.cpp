#include "convert.h"
#include "core/keys.h"
#include "core/solvers/shrinkage.h"

using namespace prepline;

// [[Rcpp::export(rng = false)]]
double prior_strength_cpp(SEXP sums, Rcpp::List options) {
  return prior_strength(to_sums(sums), to_measure(Fields(options)));
}

// Numbers in (0, 1) that depend only on the seed, and leave R's own stream alone.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector seeded_uniform_cpp(int size, double seed) {
  require(size >= 0 && seed >= 0 && seed < 1e15, "the seed is impossible");
  const Key start = scramble(static_cast<Key>(seed) + 1);
  Rcpp::NumericVector numbers(size);
  for (int i = 0; i < size; ++i) {
    numbers[i] = (static_cast<double>(scramble(start + kGoldenRatio * i) >> 12) + 0.5) * 0x1p-52;
  }
  return numbers;
}
