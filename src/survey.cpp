#include "core/survey.h"

#include <fstream>
#include <vector>

#include "convert.h"

using namespace prepline;

// `path` is in the native encoding.
// [[Rcpp::export(rng = false)]]
Rcpp::List survey_text_cpp(std::string path) {
  std::vector<char> buffer(std::size_t{1} << 17);
  std::ifstream in;
  in.rdbuf()->pubsetbuf(buffer.data(), static_cast<std::streamsize>(buffer.size()));
  in.open(path, std::ios::binary);
  require(in.is_open(), "the file cannot be opened");
  const Survey survey = survey_text(in, Rcpp::checkUserInterrupt);
  return Rcpp::List::create(
      Rcpp::Named("filled_lines") = static_cast<double>(survey.filled_lines),
      Rcpp::Named("first_nul_line") = static_cast<double>(survey.first_nul_line),
      Rcpp::Named("has_lone_return") = survey.has_lone_return,
      Rcpp::Named("has_offset") = survey.has_offset);
}
