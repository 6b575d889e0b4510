// Ridge regression on sparse rows of terms, with a penalty that it chooses by cross-validation.
#pragma once

#include "terms.h"

namespace prepline {

constexpr std::size_t kRidgeParts = 3;

struct RidgeRow {
  std::size_t text;  // its row of terms
  std::size_t unit;  // shared by copies, which together are one piece of evidence
  std::size_t part;  // each is held out in turn to judge the penalty, but kRidgeParts never
  double weight;
  double y;
};

// The coefficients are an intercept and a weight for each term, and give the outcome less its mean.
// If the terms do not clearly predict held-out rows, all are 0 and the penalty is infinite.
struct RidgeFit {
  std::vector<double> coefficients;
  double penalty;
};

// `tolerance` bounds the relative residual of the normal equations.
RidgeFit fit_term_ridge(const TermRows& texts, bool is_unit, const std::vector<RidgeRow>& rows,
                        double tolerance);

}  // namespace prepline
