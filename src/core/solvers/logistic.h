// Logistic regression by Newton's method, with a ridge penalty and, if asked, no negative slope.
// It sees the rows only through `evaluate`, so they may be anywhere.
#pragma once

#include <functional>

#include "../summaries/logistic.h"

namespace prepline {

struct LogisticRules {
  double penalty;  // times the sum of the squared slopes is added to the deviance
  bool non_negative;
};

struct LogisticFit {
  std::vector<double> coefficients;
  std::vector<int> aliased;  // 1 for a column that earlier ones determine; its slope is 0
  LogisticSums sums;         // without the penalty
  bool converged = false;
};

using Evaluate = std::function<LogisticSums(const std::vector<double>&)>;

LogisticFit fit_logistic(const Evaluate& evaluate, const std::vector<double>& start,
                         const LogisticRules& rules);

}  // namespace prepline
