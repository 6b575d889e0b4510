// The best way to cut ordered cells into bins, exactly, by dynamic programming.
//
// Whether a partition may go on depends only on where it ends, its number of bins, its last rate,
// and whether it may still rise or fall. For each such state only the frontier is kept: the
// partitions that no other beats in both value and last rate. The limit on the number of bins is
// first ignored, since it seldom binds and costs a factor of max_bins.
#pragma once

#include "bin_scorer.h"

namespace prepline {

struct Partition {
  std::vector<std::size_t> starts;  // the first cell of each bin
  double value;                     // the gain, less the penalties
};

// `shape` is one definite shape, not kAuto or kMonotone. With nothing feasible there is one bin.
Partition best_partition(const BinScorer& scorer, Shape shape, const BinRules& rules);

}  // namespace prepline
