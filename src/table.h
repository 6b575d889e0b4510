#pragma once

#include <deque>

#include "convert.h"
#include "core/kernels/tables.h"

namespace prepline {

// Binds an R table and a list of operations into a program for the `wanted` columns. Only what
// those need is read. `table` has the fields `columns`, `n_rows`, `ops`, `threads` and, for
// training rows, `folds`: each step's fold numbers.
class Table {
 public:
  Table(SEXP table, SEXP wanted);

  const Program& program() const { return program_; }
  int threads() const { return threads_; }
  const std::vector<ColumnId>& wanted() const { return wanted_; }

  // The wanted columns, which must all be numeric or all categorical.
  const std::vector<ColumnId>& wanted_numbers() const;
  const std::vector<ColumnId>& wanted_categories() const;

  SEXP op_of(ColumnId column) const;  // NULL for a column of the table

  // The table's column that first inputs lead back to, or NULL.
  SEXP origin_of(ColumnId column) const;

  // A list of the `columns`, and by operation the rows that were `unseen` or newly `missing`.
  Rcpp::List with_surprises(SEXP columns) const;

 private:
  void link(SEXP wanted);
  std::vector<SEXP> detach_parsed_texts();
  std::vector<bool> find_needed() const;
  void bind_inputs(const std::vector<bool>& needed);

  SEXP columns_;
  SEXP ops_;
  std::size_t n_inputs_ = 0;
  int threads_ = 1;
  Program program_;  // the table's columns, then one for each operation
  std::vector<ColumnId> wanted_;
  std::deque<Surprises> surprises_;  // one for each operation
  std::vector<Rcpp::RObject> kept_;
};

}  // namespace prepline
