#include "table.h"

#include "inputs.h"
#include "ops.h"

namespace prepline {

Table::Table(SEXP table, SEXP wanted) {
  const Fields fields(table);
  columns_ = fields.get("columns");
  ops_ = fields.get("ops");
  require(TYPEOF(columns_) == VECSXP && TYPEOF(ops_) == VECSXP, "operations must be a list");
  n_inputs_ = Rf_xlength(columns_);
  threads_ = static_cast<int>(fields.count("threads"));
  program_.n_rows = fields.count("n_rows");
  program_.columns.resize(n_inputs_ + Rf_xlength(ops_));
  surprises_.resize(Rf_xlength(ops_));

  link(wanted);
  const std::vector<SEXP> texts = detach_parsed_texts();
  const std::vector<bool> needed = find_needed();
  bind_inputs(needed);
  for (ColumnId id = n_inputs_; id < needed.size(); ++id) {
    if (!needed[id]) continue;
    const OpSite site{program_, id,      fields.get("folds"), surprises_[id - n_inputs_],
                      kept_,    threads_};
    if (texts[id] != nullptr) {
      bind_parsed_rows(op_of(id), texts[id], site);
    } else {
      bind_op(op_of(id), site);
    }
  }
  for (Surprises& counts : surprises_) counts.unseen = counts.missing = 0;  // binding may read rows
}

// A name means the latest column that has it, so an operation can replace its own input.
void Table::link(SEXP wanted) {
  std::unordered_map<std::string_view, ColumnId> latest(program_.columns.size());
  const auto find = [&](SEXP name) {
    const auto found = latest.find(utf8(name));
    if (found == latest.end()) {
      throw std::invalid_argument("nothing gives the column " + std::string(utf8(name)));
    }
    return found->second;
  };
  const SEXP names = Rf_getAttrib(columns_, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) latest[utf8(STRING_ELT(names, i))] = i;
  for (ColumnId id = n_inputs_; id < program_.columns.size(); ++id) {
    const Fields op(op_of(id));
    std::vector<ColumnId>& inputs = program_.columns[id].inputs;
    for (const SEXP input : op.strings("input")) inputs.push_back(find(input));
    latest[op.text("output")] = id;
  }
  require(TYPEOF(wanted) == STRSXP, "column names must be text");
  for (R_xlen_t i = 0; i < Rf_xlength(wanted); ++i) wanted_.push_back(find(STRING_ELT(wanted, i)));
}

// By column, the table's text that it parses row by row, if any; see parses_rows().
std::vector<SEXP> Table::detach_parsed_texts() {
  std::vector<SEXP> texts(program_.columns.size(), nullptr);
  for (ColumnId id = n_inputs_; id < texts.size(); ++id) {
    std::vector<ColumnId>& inputs = program_.columns[id].inputs;
    if (inputs.size() != 1 || inputs[0] >= n_inputs_) continue;
    const SEXP input = VECTOR_ELT(columns_, inputs[0]);
    if (TYPEOF(input) != STRSXP || !parses_rows(op_of(id))) continue;
    texts[id] = input;
    inputs.clear();
  }
  return texts;
}

std::vector<bool> Table::find_needed() const {
  std::vector<bool> needed(program_.columns.size(), false);
  for (const ColumnId id : wanted_) needed[id] = true;
  for (ColumnId id = needed.size(); id-- > n_inputs_;) {
    for (const ColumnId input : program_.columns[id].inputs) {
      needed[input] = needed[input] || needed[id];
    }
  }
  return needed;
}

void Table::bind_inputs(const std::vector<bool>& needed) {
  std::vector<Input> inputs;
  for (ColumnId id = 0; id < n_inputs_; ++id) {
    if (needed[id]) inputs.push_back({VECTOR_ELT(columns_, id), program_.columns[id]});
  }
  bind_vectors(inputs, program_.n_rows, threads_);
}

const std::vector<ColumnId>& Table::wanted_numbers() const {
  for (const ColumnId id : wanted_) require(!program_.columns[id].levels, "numbers were expected");
  return wanted_;
}

const std::vector<ColumnId>& Table::wanted_categories() const {
  for (const ColumnId id : wanted_) {
    require(program_.columns[id].levels != nullptr, "categories were expected");
  }
  return wanted_;
}

Rcpp::List Table::with_surprises(SEXP columns) const {
  Rcpp::NumericVector unseen(surprises_.size());
  Rcpp::NumericVector missing(surprises_.size());
  for (std::size_t i = 0; i < surprises_.size(); ++i) {
    unseen[i] = static_cast<double>(surprises_[i].unseen);
    missing[i] = static_cast<double>(surprises_[i].missing);
  }
  return Rcpp::List::create(Rcpp::_["columns"] = columns, Rcpp::_["unseen"] = unseen,
                            Rcpp::_["missing"] = missing);
}

SEXP Table::origin_of(ColumnId column) const {
  while (!program_.columns[column].inputs.empty()) column = program_.columns[column].inputs[0];
  return column < n_inputs_ ? VECTOR_ELT(columns_, column) : R_NilValue;
}

SEXP Table::op_of(ColumnId column) const {
  return column < n_inputs_ ? R_NilValue : VECTOR_ELT(ops_, column - n_inputs_);
}

}  // namespace prepline
