// Terms taken one at a time cannot share out what closely correlated columns have in common, so
// the straight lines of those columns also move together.
#pragma once

#include "rows.h"

namespace prepline::additive {

class JointLines {
 public:
  JointLines(const std::vector<Term>& terms, const double* weights, std::size_t n_rows);

  // One Newton step in the slopes. Gives its size in units of chi-square.
  double step(WorkingRows& rows, double dispersion, std::vector<TermFit>& fits,
              double& intercept) const;

 private:
  const std::vector<Term>& terms_;
  std::vector<std::size_t> chosen_;
  std::vector<double> covariances_;
};

}  // namespace prepline::additive
