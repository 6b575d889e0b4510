#include "convert.h"

#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/keys.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace prepline {
namespace {

constexpr double kPatientSeconds = 2;

// R may jump out of this, so it holds nothing with a destructor.
void show_work(double seconds, double share) {
  const SEXP call = PROTECT(Rf_lang3(Rf_install("show_work"), R_NilValue, R_NilValue));
  SETCADR(call, Rf_ScalarReal(seconds));
  SETCADDR(call, Rf_ScalarReal(share));
  const SEXP name = PROTECT(Rf_mkString("prepline"));
  Rf_eval(call, R_FindNamespace(name));
  UNPROTECT(2);
}

template <typename T>
View<T> view(SEXP vector, const T* (*data_of)(SEXP)) {
  const auto size = static_cast<std::size_t>(vector == R_NilValue ? 0 : XLENGTH(vector));
  return {size > 0 ? data_of(vector) : nullptr, size};
}

}  // namespace

void refuse(std::string_view what) { throw std::invalid_argument(std::string(what)); }

std::string_view utf8(SEXP string) {
  const std::string_view text = CHAR(string);
  if (is_ascii(text) || Rf_getCharCE(string) == CE_BYTES) return text;
  return Rf_translateCharUTF8(string);
}

SEXP r_string(std::string_view text) {
  return Rf_mkCharLenCE(text.data(), static_cast<int>(text.size()), CE_UTF8);
}

SEXP r_level(const Dictionary& levels, std::size_t code) {
  return levels.handle(code) != nullptr ? static_cast<SEXP>(levels.handle(code))
                                        : r_string(levels[code]);
}

SEXP r_levels(const Dictionary& levels) {
  const Rcpp::Shield<SEXP> labels(Rf_allocVector(STRSXP, static_cast<R_xlen_t>(levels.size())));
  for (std::size_t code = 1; code <= levels.size(); ++code) {
    if (code + kAhead <= levels.size()) __builtin_prefetch(levels.handle(code + kAhead));
    SET_STRING_ELT(labels, code - 1, r_level(levels, code));
  }
  return labels;
}

Fields::Fields(SEXP list) : list_(list) {
  require(TYPEOF(list) == VECSXP, "a list was expected");
  const SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  if (TYPEOF(names) == STRSXP)
    names_ = {STRING_PTR_RO(names), static_cast<std::size_t>(XLENGTH(names))};
}

SEXP Fields::get(const char* name) const {
  for (std::size_t i = 0; i < names_.size; ++i) {
    if (i == n_read_ && i < read_names_.size()) read_names_[n_read_++] = CHAR(names_[i]);
    const char* own = i < n_read_ ? read_names_[i] : CHAR(names_[i]);
    if (own[0] == name[0] && std::strcmp(own, name) == 0) return VECTOR_ELT(list_, i);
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

View<double> Fields::numbers(const char* name) const { return view(typed(name, REALSXP), REAL_RO); }

View<int> Fields::integers(const char* name) const { return view(typed(name, INTSXP), INTEGER_RO); }

View<SEXP> Fields::strings(const char* name) const {
  return view(typed(name, STRSXP), STRING_PTR_RO);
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
  const auto interrupted = [](double seconds, double share) {
    const auto watch = [](void* data) {
      const double* state = static_cast<const double*>(data);
      if (state[0] >= kPatientSeconds) show_work(state[0], state[1]);
      R_CheckUserInterrupt();
    };
    double state[] = {seconds, share};
    return R_ToplevelExec(watch, state) == FALSE;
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
  const auto allocate = [&] { return Rf_allocVector(type, static_cast<R_xlen_t>(size)); };
  // Only a large vector is likely to be refused, and a guard costs more than a small one.
  const SEXP column = size < 1000 ? allocate() : Rcpp::unwindProtect(allocate);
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

// The first string of that name in each list, or NA if it has none.
// [[Rcpp::export(rng = false)]]
SEXP pluck_strings_cpp(SEXP lists, const char* field) {
  const Rcpp::Shield<SEXP> strings(Rf_allocVector(STRSXP, Rf_xlength(lists)));
  prepline::require(Rf_isNewList(lists), "a list was expected");
  for (R_xlen_t i = 0; i < Rf_xlength(lists); ++i) {
    const SEXP value = prepline::Fields(VECTOR_ELT(lists, i)).get(field);
    SET_STRING_ELT(strings, i,
                   Rf_isString(value) && XLENGTH(value) > 0 ? STRING_ELT(value, 0) : NA_STRING);
  }
  return strings;
}
