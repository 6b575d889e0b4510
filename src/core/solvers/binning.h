// Supervised binning of one column: order its pre-bins, choose candidate cuts, and pick the shape.
#pragma once

#include "bin_scorer.h"

namespace prepline {

struct Binning {
  std::vector<int> bins;  // for each prebin, from 1
  Shape shape = Shape::kFree;
  bool kept_rare = false;  // a bin below min_share was kept
};

// The search judges bins by one set of sums, which may be shrunk, and holds the actual ones to the
// limits.
struct BinProblem {
  Sums judged;
  Sums actual;
  std::vector<double> totals;
  Measure measure;
};

// Pre-bins that have an order of their own: ranges of a number, or an ordered factor's levels.
Binning bin_ordered(const BinProblem& problem, const BinRules& rules);

// Levels with no order, which are first ranked by their rate.
Binning bin_nominal(const BinProblem& problem, const BinRules& rules);

}  // namespace prepline
