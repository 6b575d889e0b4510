#include "convert.h"
#include "core/solvers/correlated.h"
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
