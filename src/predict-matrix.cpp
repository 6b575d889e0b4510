#include <climits>
#include <map>

#include "core/kernels/sparse.h"
#include "table.h"

using namespace prepline;
using Rcpp::_;

namespace {

// Puts column k of the matrix, a term, in the latest part if that reads the same text.
void add_term(std::vector<SparsePart>& parts, const Program& program, ColumnId id, const Fields& op,
              std::size_t k) {
  const ColumnId input = program.columns[id].inputs[0];
  const TermRows* texts = program.columns[input].terms.get();
  const std::size_t term = op.count("position") - 1;
  const bool is_unit = op.flag("is_unit");
  if (parts.empty() || parts.back().texts != texts || parts.back().is_unit != is_unit ||
      parts.back().targets[term] != kNoTarget) {
    parts.push_back({input, std::vector<std::size_t>(texts->n_terms, kNoTarget), texts, is_unit});
  }
  parts.back().targets[term] = k;
}

// Indicators of one category share a part, and so do the terms of one text.
std::vector<SparsePart> sparse_parts(const Table& table) {
  const Program& program = table.program();
  std::vector<SparsePart> parts;
  std::map<ColumnId, std::size_t> part_of;
  for (std::size_t k = 0; k < table.wanted().size(); ++k) {
    const ColumnId id = table.wanted()[k];
    const SEXP op = table.op_of(id);
    const std::string_view type = op == R_NilValue ? "" : Fields(op).text("type");
    if (type == "term") {
      add_term(parts, program, id, Fields(op), k);
      continue;
    }
    if (type != "indicator") {
      parts.push_back({id, {k}});
      continue;
    }
    const ColumnId input = program.columns[id].inputs[0];
    Dictionary& levels = *program.columns[input].levels;
    if (part_of.emplace(input, parts.size()).second) {
      parts.push_back({input, std::vector<std::size_t>(levels.size() + 1, kNoTarget)});
    }
    const Code code = levels.find(Fields(op).text("level"));
    if (code != 0) parts[part_of[input]].targets[code] = k;
  }
  return parts;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List run_ops_dense_cpp(SEXP data, SEXP wanted) {
  const Table table(data, wanted);
  const Program& program = table.program();
  const std::vector<ColumnId>& targets = table.wanted_numbers();
  Rcpp::NumericVector matrix(allocate_column(REALSXP, program.n_rows * targets.size()));
  matrix.attr("dim") = Rcpp::IntegerVector::create(program.n_rows, targets.size());
  matrix.attr("dimnames") = Rcpp::List::create(R_NilValue, wanted);
  std::vector<void*> columns;
  for (std::size_t k = 0; k < targets.size(); ++k)
    columns.push_back(REAL(matrix) + k * program.n_rows);
  const std::vector<Rows> runs = split_rows(program.n_rows, table.threads());
  const auto fill_run = [&](std::size_t run) {
    Cursor(program, targets, columns).scan(runs[run], [&](Rows rows, const Block* blocks) {
      for (std::size_t k = 0; k < targets.size(); ++k) {
        if (program.columns[targets[k]].kernel) continue;
        std::copy_n(blocks[k].numbers(), rows.size, static_cast<double*>(columns[k]) + rows.begin);
      }
    });
  };
  interruptible([&] {
    parallel_for(runtime_with(table.threads()), runs.size(), program.cells(targets.size()),
                 fill_run);
  });
  return table.with_surprises(matrix);
}

// The slots of a dgCMatrix, or NULL if it would have too many cells. One pass counts the cells and
// another places them.
// [[Rcpp::export(rng = false)]]
SEXP run_ops_sparse_cpp(SEXP data, SEXP wanted) {
  const Table table(data, wanted);
  const Program& program = table.program();
  const std::size_t n_columns = table.wanted_numbers().size();
  const std::vector<SparsePart> parts = sparse_parts(table);
  // Counters are a cache line apart, since threads update them at every cell.
  constexpr std::size_t kSpacing = 8;
  std::vector<std::size_t> next(n_columns * kSpacing, 0);
  const auto scan = [&](auto visit) {
    interruptible([&] {
      parallel_for(runtime_with(table.threads()), parts.size(), program.cells(parts.size()),
                   [&](std::size_t i) { for_each_non_zero(program, parts[i], visit); });
    });
  };
  scan([&](std::size_t column, std::size_t, double) { ++next[column * kSpacing]; });
  Rcpp::List result = table.with_surprises(R_NilValue);

  Rcpp::IntegerVector starts(n_columns + 1);
  std::size_t size = 0;
  for (std::size_t k = 0; k < n_columns; ++k) {
    size += std::exchange(next[k * kSpacing], size);
    if (size > INT_MAX) return result;
    starts[k + 1] = static_cast<int>(size);
  }
  Rcpp::IntegerVector rows(allocate_column(INTSXP, size));
  Rcpp::NumericVector values(allocate_column(REALSXP, size));
  scan([&next, i = INTEGER(rows), x = REAL(values)](std::size_t column, std::size_t row,
                                                    double value) {
    const std::size_t place = next[column * kSpacing]++;
    i[place] = static_cast<int>(row);
    x[place] = value;
  });
  result["columns"] = Rcpp::List::create(_["i"] = rows, _["p"] = starts, _["x"] = values);
  return result;
}
