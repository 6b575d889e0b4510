// An additive model is an intercept and a sum of terms. A term has a value at each of its nodes,
// under a Gaussian prior, and every row sits on a node or between two neighbouring ones.
#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

#include "../kernels/program.h"

namespace prepline::additive {

struct Term {
  std::size_t n_nodes = 0;
  const int* nodes = nullptr;         // each row's node, from 1
  const double* positions = nullptr;  // in their place, where 2.25 is a quarter of the way to 3

  // The prior's covariance is the sum of these matrices, each times a variance of its own. With
  // none, the nodes are independent and have one variance.
  std::vector<const double*> kernels;
  std::vector<int> kinds;        // for each variance; those of a kind are shrunk together
  const double* line = nullptr;  // if the first kernel is this vector times itself

  int direction = 0;  // 1 if the first `n_ordered` nodes must not fall, and -1 if not rise
  std::size_t n_ordered = 0;
  const int* bins = nullptr;  // nodes of one bin, from 1, get one value
  double dispersion = 1;      // how much less the rows tell about it than independent ones would

  // By node, if the rows are a sample; see correction.h.
  struct {
    const double* start = nullptr;
    const double* gradient = nullptr;
    const double* information = nullptr;
  } correction;
};

// A row's value. `values` needs a spare last entry.
inline double value_at(const Term& term, const double* values, std::size_t row) {
  if (term.nodes != nullptr) return values[term.nodes[row] - 1];
  const int node = static_cast<int>(term.positions[row]);
  return values[node - 1] + (term.positions[row] - node) * (values[node] - values[node - 1]);
}

inline double total(const std::vector<double>& x) {
  return std::accumulate(x.begin(), x.end(), 0.0);
}

// The log-likelihood's gradient in a term's values, and its information, which is tridiagonal.
struct NodeSums {
  explicit NodeSums(std::size_t size = 0) : gradient(size), diagonal(size), beside(size) {}
  std::vector<double> gradient;
  std::vector<double> diagonal;
  std::vector<double> beside;  // between each node and the next

  std::vector<double> times(const std::vector<double>& x) const {
    std::vector<double> product(x.size());
    for (std::size_t k = 0; k < x.size(); ++k) {
      product[k] = diagonal[k] * x[k] + (k > 0 ? beside[k - 1] * x[k - 1] : 0) +
                   (k + 1 < x.size() ? beside[k] * x[k + 1] : 0);
    }
    return product;
  }

  // The information that each node shares with the intercept.
  std::vector<double> masses() const { return times(std::vector<double>(diagonal.size(), 1.0)); }
};

// One term of one link, as fitted so far.
struct TermFit {
  std::vector<double> values;
  std::vector<double> variances;
  std::vector<double> freedoms;  // the effective degrees of freedom of each kernel
  double slope = 0;              // the part of the values that lies along the line
  double line_freedom = 1;       // the line's, given the lines that it is correlated with

  // Only at the end, and given the other terms.
  std::vector<double> errors;
  std::vector<double> masses;
  double evidence = 0;  // the log Bayes factor against having no such term
};

}  // namespace prepline::additive
