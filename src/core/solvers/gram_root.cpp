#include "gram_root.h"

#include <cmath>

#include "../parallel.h"
#include "armadillo.h"

namespace prepline {

std::vector<double> gram_root(const double* gram, std::size_t size, double precision) {
  const arma::mat products(const_cast<double*>(gram), size, size, false, true);
  const arma::vec norms = arma::sqrt(products.diag());
  arma::mat root(size, size, arma::fill::zeros);
  std::vector<arma::uword> pivots;
  for (arma::uword j = 0; j < size; ++j) {
    checkpoint();
    const arma::uword rank = pivots.size();
    for (arma::uword i = 0; i < rank; ++i) {
      const arma::uword pivot = pivots[i];
      const double known = arma::dot(root.col(pivot).head(i), root.col(j).head(i));
      root(i, j) = (products(pivot, j) - known) / root(i, pivot);
    }
    // The error of the remainder grows with the terms that cancel to give it.
    arma::vec rest = root.col(j).head(rank);
    const double remainder = products(j, j) - arma::dot(rest, rest);
    double terms = products(j, j);
    for (arma::uword i = rank; i-- > 0;) {
      const double coefficient = rest(i) / root(i, pivots[i]);
      rest.head(i) -= coefficient * root.col(pivots[i]).head(i);
      terms += std::pow(coefficient * norms(pivots[i]), 2);
    }
    if (remainder > precision * terms) {
      root(rank, j) = std::sqrt(remainder);
      pivots.push_back(j);
    }
  }
  const arma::mat used = root.head_rows(pivots.size());
  return {used.begin(), used.end()};
}

}  // namespace prepline
