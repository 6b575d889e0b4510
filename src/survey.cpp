#include "core/survey.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <vector>

#include "convert.h"

using namespace prepline;

// `path` is in the native encoding.
// [[Rcpp::export(rng = false)]]
Rcpp::List survey_text_cpp(std::string path, double size, char sep, int threads) {
  constexpr std::size_t kParts = 8;
  std::vector<Survey> parts(kParts);
  const auto start = [&](std::size_t part) {
    return static_cast<std::int64_t>(size * part / kParts);
  };
  interruptible([&] {
    parallel_for(runtime_with(threads), kParts, size, [&](std::size_t part) {
      std::vector<char> buffer(std::size_t{1} << 17);
      std::ifstream in;
      in.rdbuf()->pubsetbuf(buffer.data(), static_cast<std::streamsize>(buffer.size()));
      in.open(path, std::ios::binary);
      require(in.is_open(), "the file cannot be opened");
      parts[part] = survey_lines(in, start(part), start(part + 1), sep);
    });
  });
  Survey survey;
  for (const Survey& part : parts) append(survey, part);
  return Rcpp::List::create(
      Rcpp::Named("filled_lines") = static_cast<double>(survey.filled_lines),
      Rcpp::Named("first_nul_line") = static_cast<double>(survey.first_nul_line),
      Rcpp::Named("padded") = static_cast<double>(survey.padded),
      Rcpp::Named("has_lone_return") = survey.has_lone_return,
      Rcpp::Named("has_offset") = survey.has_offset);
}

// Whether every number that is not missing lies between the bounds.
// [[Rcpp::export(rng = false)]]
bool are_within_cpp(Rcpp::NumericVector x, double least, double most) {
  return std::none_of(x.begin(), x.end(),
                      [=](double value) { return value <= least || value >= most; });
}

// any(is.nan(x)), without the vector.
// [[Rcpp::export(rng = false)]]
bool has_nan_cpp(Rcpp::NumericVector x) {
  return std::any_of(x.begin(), x.end(),
                     [](double value) { return std::isnan(value) && !R_IsNA(value); });
}
