// Exact order statistics and the sums between them, without sorting the column.
//
// For each probability p the pivot is the least value with a share p of the weight at or below it.
// Each pivot is a pre-bin of its own, and so is each stretch of values between pivots. Quantiles,
// deciles and candidate cuts all follow from these pre-bins.
//
// A first pass adds the rows into ordered buckets. A second gathers the few buckets that hold a
// pivot and more than one value, and only those rows are sorted.
#pragma once

#include "../kernels/tables.h"
#include "target.h"

namespace prepline {

struct PrebinRequest {
  std::vector<double> probabilities;  // ascending
  double max_distinct = 0;            // with no more values than this, each is a prebin
};

struct Prebins {
  std::vector<double> lower;  // the least and greatest value met in each prebin
  std::vector<double> upper;
  Sums sums;   // a row a prebin
  Sums apart;  // a row a special value, then one for missing
};

Prebins sum_prebins(const Program& program, ColumnId column, const Target& target,
                    const PrebinRequest& request, const SortedNumbers& special);

}  // namespace prepline
