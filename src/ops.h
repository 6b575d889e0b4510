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
  std::vector<Rcpp::RObject>& kept;  // R values that kernels point into
  int threads;

  Column& output() const { return program.columns[id]; }

  Dictionary& category(std::size_t k) const {
    require(k < output().inputs.size() && program.columns[output().inputs[k]].levels,
            "an operation needs a categorical input");
    return *program.columns[output().inputs[k]].levels;
  }
};

// Checks an operation from R/op-*.R and gives its column a kernel.
void bind_op(SEXP op, const OpSite& site);

void bind_expression(const Fields& op, const OpSite& site);
void bind_fill_category(const Fields& op, const OpSite& site);
void bind_replace(const Fields& op, const OpSite& site);
void bind_join(const Fields& op, const OpSite& site);
void bind_text(SEXP op, const OpSite& site);
void bind_terms(const Fields& op, const OpSite& site);
void bind_term(const Fields& op, const OpSite& site);
void bind_term_score(const Fields& op, const OpSite& site);

// The folds of the operation's step, each checked to have a column of values.
const int* folds_for(const Fields& op, const OpSite& site, std::size_t n_folds);

// Parsing a number or a date costs less than finding the distinct strings, so such an operation
// reads a table's own text row by row, and has no input in the program.
bool parses_rows(SEXP op);
void bind_parsed_rows(SEXP op, SEXP strings, const OpSite& site);

std::shared_ptr<Dictionary> to_dictionary(View<SEXP> levels);

template <typename Value>
std::unique_ptr<Kernel> plain_lookup(std::vector<Value> table) {
  const std::size_t size = table.size();
  return std::make_unique<Lookup<Value>>(std::move(table), size, nullptr,
                                         typename Lookup<Value>::Watch());
}

}  // namespace prepline
