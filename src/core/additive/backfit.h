// Fits an additive model by penalised Newton steps, one term at a time, and learns the priors'
// variances as it goes. A sweep reads each term's rows once, however many terms there are.
#pragma once

#include "term.h"

namespace prepline::additive {

enum class Family { kGaussian, kBinomial, kPoisson, kMultinomial };

struct AdditiveProblem {
  std::size_t n_rows = 0;
  Family family = Family::kGaussian;
  const double* outcome = nullptr;  // several classes count from 0
  const double* weights = nullptr;
  const double* offsets = nullptr;  // may be null
  std::vector<Term> terms;

  bool learns_variances = true;
  double pooling = 0;  // the prior precision of a log variance about the mean of its kind
  bool learns_dispersion = false;
  double least_dispersion = 0;
  std::size_t most_sweeps = 0;
  double tolerance = 0;  // for a sweep's changes, in units of chi-square a term
};

// One for each class, if there are more than two.
struct LinkFit {
  double intercept = 0;
  std::vector<TermFit> terms;
  // Each row's part in the log-likelihood's gradient and information, at the end.
  std::vector<double> gradients;
  std::vector<double> curvatures;
};

struct AdditiveFit {
  std::vector<LinkFit> links;
  double dispersion = 1;
  std::size_t sweeps = 0;
};

// `fit` has the values and variances to start from.
void backfit(const Runtime& runtime, const AdditiveProblem& problem, AdditiveFit& fit);

}  // namespace prepline::additive
