// Exact order statistics and the sums between them, without sorting the column.
//
// For each probability p the pivot is the least value with a share p of the weight at or below it.
// Each pivot is a cell of its own, and so is each stretch of values between pivots. Quantiles,
// deciles and candidate cuts all follow from these cells.
//
// A first pass adds the rows into ordered buckets. A second gathers the few buckets that hold a
// pivot and more than one value, and only those rows are sorted.
#pragma once

#include "../kernels/tables.h"
#include "target.h"

namespace prepline {

struct CellRequest {
  std::vector<double> probabilities;  // ascending
  double max_distinct = 0;            // with no more values than this, each is a cell
};

struct Cells {
  std::vector<double> lower;  // the least and greatest value met in each cell
  std::vector<double> upper;
  Sums sums;   // a row a cell
  Sums apart;  // a row a special value, then one for missing
};

Cells sum_cells(const Program& program, ColumnId column, const Target& target,
                const CellRequest& request, const SortedNumbers& special);

}  // namespace prepline
