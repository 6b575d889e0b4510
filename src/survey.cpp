#include "core/survey.h"

#include <algorithm>
#include <fstream>
#include <vector>

#include "convert.h"

using namespace prepline;

// `path` is in the native encoding.
// [[Rcpp::export(rng = false)]]
Rcpp::List survey_text_cpp(std::string path, char sep) {
  std::vector<char> buffer(std::size_t{1} << 17);
  std::ifstream in;
  in.rdbuf()->pubsetbuf(buffer.data(), static_cast<std::streamsize>(buffer.size()));
  in.open(path, std::ios::binary);
  require(in.is_open(), "the file cannot be opened");
  const Survey survey = survey_text(in, sep, Rcpp::checkUserInterrupt);
  return Rcpp::List::create(
      Rcpp::Named("filled_lines") = static_cast<double>(survey.filled_lines),
      Rcpp::Named("first_nul_line") = static_cast<double>(survey.first_nul_line),
      Rcpp::Named("padded") = static_cast<double>(survey.padded),
      Rcpp::Named("has_lone_return") = survey.has_lone_return,
      Rcpp::Named("has_offset") = survey.has_offset);
}

// [[Rcpp::export(rng = false)]]
double count_padded_cpp(SEXP x, char sep) {
  require(TYPEOF(x) == STRSXP, "text was expected");
  const SEXP* strings = STRING_PTR_RO(x);
  std::int64_t count = 0;
  std::for_each(strings, strings + Rf_xlength(x),
                [&](SEXP string) { count += count_padded(CHAR(string), sep); });
  return static_cast<double>(count);
}

// Whether every cell is ASCII and has no quote, which is quicker to see than the distinct cells.
// [[Rcpp::export(rng = false)]]
bool are_bare_cells_cpp(SEXP x) {
  require(TYPEOF(x) == STRSXP, "text was expected");
  const SEXP* strings = STRING_PTR_RO(x);
  return std::all_of(strings, strings + Rf_xlength(x), [](SEXP string) {
    const char* byte = CHAR(string);
    while (static_cast<signed char>(*byte) > 0 && *byte != '"') ++byte;
    return *byte == 0;
  });
}
