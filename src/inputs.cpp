#include "inputs.h"

#include <cstring>
#include <limits>

#include "core/kernels/inputs.h"

namespace prepline {
namespace {

// Only text beyond ASCII can be stored twice, in different encodings.
Code add_level(Dictionary& levels, SEXP string) {
  if (string == NA_STRING) return 0;
  const std::string_view bytes = CHAR(string);
  return is_ascii(bytes) ? levels.append(bytes, string) : levels.intern(utf8(string));
}

void bind_factor(SEXP factor, Column& column) {
  const SEXP labels = Rf_getAttrib(factor, R_LevelsSymbol);
  require(TYPEOF(labels) == STRSXP || Rf_xlength(labels) == 0, "a factor's levels must be text");
  column.levels = std::make_shared<Dictionary>();
  column.levels->reserve(Rf_xlength(labels));
  std::vector<Code> recode(Rf_xlength(labels) + 1, 0);
  for (std::size_t k = 1; k < recode.size(); ++k) {
    recode[k] = add_level(*column.levels, STRING_ELT(labels, k - 1));
  }
  column.kernel = std::make_unique<FactorInput>(INTEGER_RO(factor), std::move(recode));
}

void bind_strings(DistinctStrings<SEXP> found, Column& column) {
  column.levels = std::make_shared<Dictionary>();
  column.levels->reserve(found.strings.size());
  std::vector<Code> recode(found.strings.size() + 1, 0);
  for (std::size_t k = 0; k < found.strings.size(); ++k) {
    if (k + kAhead < found.strings.size()) prefetch_string(found.strings[k + kAhead]);
    recode[k + 1] = add_level(*column.levels, found.strings[k]);
  }
  if (column.levels->size() == found.strings.size()) recode.clear();
  if (found.few) {
    column.kernel =
        std::make_unique<StringInput<std::uint16_t>>(std::move(found.few), std::move(recode));
  } else {
    column.kernel =
        std::make_unique<StringInput<std::uint32_t>>(std::move(found.many), std::move(recode));
  }
}

void bind_plain(SEXP vector, Column& column) {
  if (Rf_isFactor(vector)) {
    bind_factor(vector, column);
  } else if (TYPEOF(vector) == LGLSXP) {
    column.levels = std::make_shared<Dictionary>();
    column.levels->append("FALSE");
    column.levels->append("TRUE");
    column.kernel = std::make_unique<FlagInput>(LOGICAL_RO(vector));
  } else if (TYPEOF(vector) == INTSXP) {
    column.kernel = std::make_unique<IntegerInput<int>>(INTEGER_RO(vector), NA_REAL);
  } else {
    require(TYPEOF(vector) == REALSXP, "a column has a type that cannot be read");
    if (Rf_inherits(vector, "integer64")) {
      column.kernel = std::make_unique<IntegerInput<std::int64_t>>(REAL_RO(vector), NA_REAL);
    } else {
      column.borrowed = REAL_RO(vector);
    }
  }
}

const char* kind_of(SEXP vector) {
  if (Rf_isArray(vector) && Rf_xlength(vector) != Rf_nrows(vector)) return "other";
  if (Rf_isFactor(vector)) return Rf_inherits(vector, "ordered") ? "ordered" : "factor";
  if (TYPEOF(vector) == STRSXP) return "text";
  if (TYPEOF(vector) == LGLSXP) return "logical";
  if (Rf_inherits(vector, "POSIXlt")) return "time";
  if (TYPEOF(vector) != INTSXP && TYPEOF(vector) != REALSXP) return "other";
  if (!Rf_isObject(vector)) return "number";
  for (const char* time : {"Date", "POSIXct", "difftime"}) {
    if (Rf_inherits(vector, time)) return "time";
  }
  return "number";
}

bool is_code(std::string_view kind) {
  return kind == "text" || kind == "factor" || kind == "ordered";
}

// Whether the first known text, or the first level, is "true" or "false" in any case.
bool starts_with_truth(SEXP column) {
  const SEXP texts = Rf_isFactor(column) ? Rf_getAttrib(column, R_LevelsSymbol) : column;
  if (TYPEOF(texts) != STRSXP) return false;
  const R_xlen_t size = Rf_xlength(texts);
  R_xlen_t row = 0;
  while (row < size && STRING_ELT(texts, row) == NA_STRING) ++row;
  if (row == size) return false;
  std::string word = CHAR(STRING_ELT(texts, row));
  // This bit turns an ASCII capital into its small letter, in any locale.
  for (char& letter : word) letter = static_cast<char>(letter | 0x20);
  return word == "true" || word == "false";
}

// Whether R/utils-types.R must make the column plain.
bool is_special(SEXP vector) {
  if (!Rf_isObject(vector) || Rf_isArray(vector) || Rf_inherits(vector, "prepline_wide")) {
    return false;
  }
  for (const char* name :
       {"integer64", "haven_labelled", "POSIXlt", "difftime", "IDate", "ITime"}) {
    if (Rf_inherits(vector, name)) return true;
  }
  return false;
}

}  // namespace

// Threads find the distinct strings, and only those are decoded, here on R's thread.
void bind_vectors(const std::vector<Input>& inputs, std::size_t n_rows, int threads) {
  std::vector<const SEXP*> texts;
  std::vector<Column*> text_columns;
  for (const auto& [vector, column] : inputs) {
    require(static_cast<std::size_t>(Rf_xlength(vector)) == n_rows, "columns differ in length");
    if (TYPEOF(vector) == STRSXP) {
      texts.push_back(STRING_PTR_RO(vector));
      text_columns.push_back(&column);
    } else {
      bind_plain(vector, column);
    }
  }
  std::vector<DistinctStrings<SEXP>> found(texts.size());
  interruptible([&] {
    parallel_for(runtime_with(threads), texts.size(), static_cast<double>(n_rows * texts.size()),
                 [&](std::size_t i) { found[i] = distinct_strings(texts[i], n_rows); });
  });
  for (std::size_t i = 0; i < texts.size(); ++i) {
    bind_strings(std::move(found[i]), *text_columns[i]);
  }
}

}  // namespace prepline

// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector column_kinds_cpp(Rcpp::List columns) {
  Rcpp::CharacterVector kinds(columns.size());
  for (R_xlen_t i = 0; i < columns.size(); ++i) kinds[i] = prepline::kind_of(columns[i]);
  return kinds;
}

// The positions of the columns that may need converting to their `kinds`. Text and factors stand
// for each other, unless they spell truth values.
// [[Rcpp::export(rng = false)]]
std::vector<int> differing_columns_cpp(SEXP columns, SEXP kinds) {
  using namespace prepline;
  std::vector<int> positions;
  const R_xlen_t n_columns = TYPEOF(columns) == VECSXP ? Rf_xlength(columns) : 0;
  const R_xlen_t n_kinds = TYPEOF(kinds) == STRSXP ? Rf_xlength(kinds) : 0;
  for (R_xlen_t i = 0; i < n_columns; ++i) {
    const SEXP column = VECTOR_ELT(columns, i);
    const std::string_view given = kind_of(column);
    const std::string_view trained = i < n_kinds ? CHAR(STRING_ELT(kinds, i)) : "";
    const bool suits =
        is_code(given) ? is_code(trained) && !starts_with_truth(column) : given == trained;
    if (!suits) positions.push_back(static_cast<int>(i + 1));
  }
  return positions;
}

// [[Rcpp::export(rng = false)]]
std::vector<int> special_columns_cpp(SEXP columns) {
  std::vector<int> positions;
  if (TYPEOF(columns) != VECSXP) return positions;
  for (R_xlen_t i = 0; i < Rf_xlength(columns); ++i) {
    if (prepline::is_special(VECTOR_ELT(columns, i))) positions.push_back(static_cast<int>(i + 1));
  }
  return positions;
}

// bit64 keeps each integer in the bits of a double, and the least one stands for NA.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector integer64_numbers_cpp(Rcpp::NumericVector bits) {
  Rcpp::NumericVector numbers(Rcpp::no_init(bits.size()));
  std::transform(bits.begin(), bits.end(), numbers.begin(), [](const double& stored) {
    std::int64_t value;
    std::memcpy(&value, &stored, sizeof value);
    return value == std::numeric_limits<std::int64_t>::min() ? NA_REAL : static_cast<double>(value);
  });
  return numbers;
}
