// The passes over the rows. Between two linearisations a fit is weighted least squares, in which a
// row has a working `residual` and a `curvature`.
#pragma once

#include "term.h"

namespace prepline::additive {

class WorkingRows {
 public:
  WorkingRows(const Runtime& runtime, std::size_t n_rows)
      : residuals(n_rows), curvatures(n_rows), runtime_(runtime) {}

  std::vector<double> residuals;
  std::vector<double> curvatures;

  // Takes a change in a term's values off the residuals, during the next pass.
  void subtract(const Term& term, std::vector<double> change);
  NodeSums sum(const Term& term);

  // Makes `residuals` current.
  void settle();

  // Calls visit(run, rows) for at most kMostRuns runs that cover the rows, perhaps on threads.
  static constexpr std::size_t kMostRuns = 8;
  void for_runs(const std::function<void(std::size_t, Rows)>& visit,
                std::size_t most = kMostRuns) const;

 private:
  void subtract_pending(Rows rows);

  const Runtime& runtime_;
  const Term* pending_ = nullptr;
  std::vector<double> change_;
};

// Adds a term's values, times a factor, to some rows of `out`.
void add_values(const Term& term, const double* values, double factor, Rows rows, double* out);

}  // namespace prepline::additive
