// Penalised generalised linear models by Newton's method. The solver sees the rows only through
// `evaluate`, so they may be anywhere.
#pragma once

#include <functional>

#include "../sums.h"

namespace prepline {

struct GlmRules {
  std::vector<double> l1, l2;  // each coefficient b adds 2 * l1 * |b| + l2 * b^2 to the deviance
  bool non_negative = false;   // applies to all but the intercept
  bool is_quadratic = false;   // as in least squares, where one step is exact
  double tolerance = 0;        // stop early once a step changes the loss by less than this share
  double rounding = 0;         // the sums' relative error, to allow for when finding aliases
};

struct GlmFit {
  std::vector<double> coefficients;
  std::vector<int> aliased;  // 1 if earlier columns determine it, so its slope is 0; not with L1
  GlmSums sums;              // without penalties; may be from before the last step
  bool converged = false;
};

GlmFit fit_glm(const std::function<GlmSums(const std::vector<double>&)>& evaluate,
               const std::vector<double>& start, const GlmRules& rules);

}  // namespace prepline
