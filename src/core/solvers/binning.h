// Supervised binning of one column: order its cells, choose candidate cuts, and pick the shape.
#pragma once

#include "bin_scorer.h"

namespace prepline {

struct Binning {
  std::vector<int> bins;  // for each cell, from 1
  Shape shape = Shape::kFree;
  bool kept_rare = false;  // a bin below min_share was kept
};

// Cells that have an order of their own: ranges of a number, or an ordered factor's levels.
Binning bin_ordered(const Sums& cells, const std::vector<double>& totals, Measure measure,
                    const BinRules& rules);

// Levels with no order, which are first ranked by their rate.
Binning bin_nominal(const Sums& levels, const std::vector<double>& totals, Measure measure,
                    const BinRules& rules);

}  // namespace prepline
