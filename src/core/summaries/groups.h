#pragma once

#include <functional>

#include "../kernels/program.h"

namespace prepline {

// The distinct combinations of a group, a value and a fold, in ascending order with missing values
// last. Sums over them do not depend on the order of the table's rows.
struct GroupedRows {
  int* groups;
  double* values;
  int* folds;
  double* weights;
};

struct GroupLabels {
  Dictionary keys;    // the groups that hold weight, sorted by their bytes
  Dictionary levels;  // likewise for a category, whose values are positions among these
};

// Writes to the room that allocate(size) gives. `weights` and `folds` may be null. Rows without
// weight or without a key are left out.
GroupLabels group_rows(const Program& program, ColumnId key, ColumnId column, const double* weights,
                       const int* folds, const std::function<GroupedRows(std::size_t)>& allocate);

// The same with one row for each group: the mean of a number, and the weight that is not missing.
GroupLabels group_means(const Program& program, ColumnId key, ColumnId column,
                        const double* weights,
                        const std::function<GroupedRows(std::size_t)>& allocate);

}  // namespace prepline
