#include "table.h"

namespace prepline {
namespace {

// Storing a string is a call into R, on its own thread. Most steps leave most cells as they were,
// so the result is the column that it came from, which is copied when a first cell differs.
SEXP spell_out(const Table& table, ColumnId id) {
  const Program& program = table.program();
  const Dictionary& levels = *program.columns[id].levels;
  Rcpp::CharacterVector labels(levels.size() + 1, NA_STRING);
  for (std::size_t code = 1; code <= levels.size(); ++code) labels[code] = r_level(levels, code);
  const Rcpp::RObject origin = table.origin_of(id);
  bool is_shared = TYPEOF(origin) == STRSXP && origin.attributeNames().empty();
  Rcpp::RObject column = is_shared ? SEXP(origin) : allocate_column(STRSXP, program.n_rows);
  const SEXP* entries = STRING_PTR_RO(labels);
  const SEXP* before = STRING_PTR_RO(column);
  scan_column(program, id, [&](Rows rows, Block block) {
    for (std::size_t i = 0; i < rows.size; ++i) {
      const SEXP entry = entries[block.codes()[i]];
      if (entry == before[rows.begin + i]) continue;
      if (is_shared) column = Rcpp::unwindProtect([&] { return Rf_duplicate(origin); });
      is_shared = false;
      SET_STRING_ELT(column, rows.begin + i, entry);
    }
  });
  return column;
}

SEXP spell_out_flags(const Program& program, ColumnId id) {
  const Rcpp::Shield<SEXP> labels(r_levels(*program.columns[id].levels));
  const Rcpp::Shield<SEXP> entries(Rf_coerceVector(labels, LGLSXP));
  const Rcpp::Shield<SEXP> column(allocate_column(LGLSXP, program.n_rows));
  const int* flags = LOGICAL_RO(entries);
  int* cells = LOGICAL(column);
  scan_column(program, id, [&](Rows rows, Block block) {
    for (std::size_t i = 0; i < rows.size; ++i) {
      const Code code = block.codes()[i];
      cells[rows.begin + i] = code == 0 ? NA_LOGICAL : flags[code - 1];
    }
  });
  return column;
}

SEXP allocate_factor(const Dictionary& levels, std::size_t n_rows, SEXP classes) {
  const Rcpp::Shield<SEXP> factor(allocate_column(INTSXP, n_rows));
  const Rcpp::Shield<SEXP> labels(r_levels(levels));
  Rf_setAttrib(factor, R_LevelsSymbol, labels);
  Rf_classgets(factor, classes);
  return factor;
}

void mark_as_time(Rcpp::RObject column, const Fields& op) {
  const bool has_time = op.flag("has_time");
  column.attr("class") = has_time ? Rcpp::CharacterVector::create("POSIXct", "POSIXt")
                                  : Rcpp::CharacterVector::create("Date");
  if (has_time) column.attr("tzone") = std::string(op.has("zone") ? op.text("zone") : "UTC");
}

// Every operation runs on a block before the next block is read.
void fill_columns(const Table& table, const std::vector<ColumnId>& targets,
                  const std::vector<void*>& destinations) {
  const Program& program = table.program();
  const std::vector<Rows> runs = split_rows(program.n_rows, table.threads());
  const int na = NA_INTEGER;
  const auto fill_run = [&](std::size_t run) {
    Cursor(program, targets, destinations).scan(runs[run], [&](Rows rows, const Block*) {
      for (std::size_t k = 0; k < targets.size(); ++k) {
        if (!program.columns[targets[k]].levels) continue;
        int* codes = static_cast<int*>(destinations[k]) + rows.begin;
        PREPLINE_SIMD
        for (std::size_t i = 0; i < rows.size; ++i) codes[i] = codes[i] == 0 ? na : codes[i];
      }
    });
  };
  interruptible([&] {
    parallel_for(runtime_with(table.threads()), runs.size(), program.cells(targets.size()),
                 fill_run);
  });
}

}  // namespace
}  // namespace prepline

// Computes columns that operations give, and counts by operation the rows that surprised it.
// [[Rcpp::export(rng = false)]]
Rcpp::List run_ops_cpp(SEXP data, SEXP wanted) {
  using namespace prepline;
  const Table table(data, wanted);
  const Program& program = table.program();
  Rcpp::List columns(table.wanted().size());
  std::vector<ColumnId> targets = table.wanted();
  std::sort(targets.begin(), targets.end());
  require(std::adjacent_find(targets.begin(), targets.end()) == targets.end(), "names must differ");
  targets.clear();
  std::vector<void*> destinations;
  destinations.reserve(table.wanted().size());
  const Rcpp::Shield<SEXP> factor_class(Rf_mkString("factor"));
  for (std::size_t k = 0; k < table.wanted().size(); ++k) {
    const ColumnId id = table.wanted()[k];
    const Fields op(table.op_of(id));
    const std::shared_ptr<Dictionary>& levels = program.columns[id].levels;
    const std::string_view kind = op.text("kind");
    require((kind == "number" || kind == "time") == !levels,
            "an operation's kind does not match its values");
    if (kind == "text" || kind == "logical") {
      columns[k] = kind == "text" ? spell_out(table, id) : spell_out_flags(program, id);
      continue;
    }
    const SEXP column = levels ? allocate_factor(*levels, program.n_rows, factor_class)
                               : allocate_column(REALSXP, program.n_rows);
    SET_VECTOR_ELT(columns, k, column);
    if (kind == "ordered") Rf_classgets(column, Rcpp::CharacterVector::create("ordered", "factor"));
    if (kind == "time") mark_as_time(column, op);
    targets.push_back(id);
    destinations.push_back(levels ? static_cast<void*>(INTEGER(column)) : REAL(column));
  }
  fill_columns(table, targets, destinations);
  return table.with_surprises(columns);
}
