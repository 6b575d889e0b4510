#include "convert.h"

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace prepline {

std::string_view utf8(SEXP string) {
  if (Rf_getCharCE(string) == CE_BYTES) return CHAR(string);
  return Rf_translateCharUTF8(string);
}

SEXP r_string(std::string_view text) {
  return Rf_mkCharLenCE(text.data(), static_cast<int>(text.size()), CE_UTF8);
}

Fields::Fields(SEXP list) : list_(list), names_(R_NilValue) {
  require(TYPEOF(list) == VECSXP, "a list was expected");
  names_ = Rf_getAttrib(list, R_NamesSymbol);
}

SEXP Fields::get(const char* name) const {
  for (R_xlen_t i = 0, size = Rf_xlength(names_); i < size; ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names_, i)), name) == 0) return VECTOR_ELT(list_, i);
  }
  return R_NilValue;
}

SEXP Fields::typed(const char* name, int type) const {
  const SEXP value = get(name);
  if (value != R_NilValue && TYPEOF(value) != type) {
    throw std::invalid_argument(std::string(name) + " has the wrong type");
  }
  return value;
}

View<double> Fields::numbers(const char* name) const {
  const SEXP value = typed(name, REALSXP);
  if (Rf_xlength(value) == 0) return {};
  return {REAL_RO(value), static_cast<std::size_t>(Rf_xlength(value))};
}

View<int> Fields::integers(const char* name) const {
  const SEXP value = typed(name, INTSXP);
  if (Rf_xlength(value) == 0) return {};
  return {INTEGER_RO(value), static_cast<std::size_t>(Rf_xlength(value))};
}

View<SEXP> Fields::strings(const char* name) const {
  const SEXP value = typed(name, STRSXP);
  if (Rf_xlength(value) == 0) return {};
  return {STRING_PTR_RO(value), static_cast<std::size_t>(Rf_xlength(value))};
}

double Fields::number(const char* name) const {
  const SEXP value = get(name);
  if ((TYPEOF(value) != REALSXP && TYPEOF(value) != INTSXP) || Rf_xlength(value) != 1) {
    throw std::invalid_argument(std::string(name) + " is not one number");
  }
  const double number = Rf_asReal(value);
  if (std::isnan(number)) throw std::invalid_argument(std::string(name) + " is missing");
  return number;
}

double Fields::amount(const char* name) const {
  const double value = number(name);
  if (!(value >= 0 && value < 1e15)) {
    throw std::invalid_argument(std::string(name) + " is out of range");
  }
  return value;
}

bool Fields::flag(const char* name) const {
  const SEXP value = typed(name, LGLSXP);
  return Rf_xlength(value) == 1 && LOGICAL_ELT(value, 0) == 1;
}

std::string_view Fields::text(const char* name) const {
  const View<SEXP> value = strings(name);
  if (value.size != 1 || value[0] == NA_STRING) {
    throw std::invalid_argument(std::string(name) + " is not one string");
  }
  return utf8(value[0]);
}

Runtime runtime_with(int threads) {
  const auto interrupted = [] {
    return R_ToplevelExec([](void*) { R_CheckUserInterrupt(); }, nullptr) == FALSE;
  };
  return {threads, interrupted};
}

Rcpp::NumericMatrix to_matrix(const Sums& sums) {
  const std::size_t rows = sums.rows();
  Rcpp::NumericMatrix matrix(static_cast<int>(rows), static_cast<int>(sums.width()));
  double* cells = REAL(matrix);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t k = 0; k < sums.width(); ++k) cells[k * rows + row] = sums[row][k];
  }
  return matrix;
}

Sums to_sums(SEXP matrix) {
  require(TYPEOF(matrix) == REALSXP && Rf_isMatrix(matrix) && Rf_ncols(matrix) > 0,
          "sums must be a numeric matrix");
  const auto rows = static_cast<std::size_t>(Rf_nrows(matrix));
  Sums sums(rows, Rf_ncols(matrix));
  for (std::size_t row = 0; row < rows; ++row) {
    const double* cells = REAL_RO(matrix) + row;
    for (std::size_t k = 0; k < sums.width(); ++k) sums[row][k] = cells[k * rows];
  }
  return sums;
}

Measure to_measure(const Fields& fields) {
  return fields.choice<Measure>("measure",
                                {{"classes", Measure::kClasses}, {"moments", Measure::kMoments}});
}

SEXP allocate_column(SEXPTYPE type, std::size_t size) {
  const SEXP column =
      Rcpp::unwindProtect([&] { return Rf_allocVector(type, static_cast<R_xlen_t>(size)); });
#ifdef MADV_HUGEPAGE
  // Faulting in small pages would cost more than computing the column.
  constexpr std::uintptr_t kPage = 4096;
  const std::size_t bytes = size * (type == REALSXP ? sizeof(double) : sizeof(int));
  if (type != STRSXP && bytes >= 512 * kPage) {
    const auto start = reinterpret_cast<std::uintptr_t>(DATAPTR_RO(column)) / kPage * kPage;
    madvise(reinterpret_cast<void*>(start), bytes, MADV_HUGEPAGE);
  }
#endif
  return column;
}

}  // namespace prepline
