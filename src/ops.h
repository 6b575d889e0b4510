#pragma once

#include "convert.h"
#include "core/kernels/tables.h"

namespace prepline {

// Where an operation's kernel goes. The column's inputs are already bound.
struct OpSite {
  Program& program;
  ColumnId id;
  SEXP folds;  // by step; NULL unless the rows are the training rows
  Surprises& surprises;
};

// Checks an operation from R/ops.R and gives its column a kernel.
void bind_op(const Fields& op, const OpSite& site);

}  // namespace prepline
