// Single passes over rows that belong to groups, and searches in tables that are sorted by group.
#include <algorithm>
#include <cmath>

#include "core/summaries/copies.h"
#include "inputs.h"

using namespace prepline;
using Rcpp::_;

namespace {

// The position from 0 of a group that R numbers from 1.
template <typename Number>
std::size_t position(Number group, int n_groups) {
  if (!(group >= 1 && group <= n_groups)) throw std::invalid_argument("a group is unknown");
  return static_cast<std::size_t>(group) - 1;
}

template <typename Test>
std::vector<int> rows_where(Rcpp::NumericVector x, Test test) {
  std::vector<int> rows;
  const double* const values = x.begin();
  for (int i = 0, size = static_cast<int>(x.size()); i < size; ++i) {
    if (test(values[i])) rows.push_back(i + 1);
  }
  return rows;
}

}  // namespace

// Where each of the `wanted` strings lies among those that are `sorted` by their UTF-8 bytes: how
// many come `before` it, and the `size` of its run.
// [[Rcpp::export(rng = false)]]
Rcpp::List find_runs_cpp(Rcpp::CharacterVector sorted, Rcpp::CharacterVector wanted) {
  const SEXP* const begin = STRING_PTR_RO(sorted);
  const SEXP* const end = begin + sorted.size();
  Rcpp::IntegerVector before(wanted.size()), size(wanted.size());
  for (R_xlen_t i = 0; i < wanted.size(); ++i) {
    const SEXP string = STRING_ELT(wanted, i);
    const std::string_view key = utf8(string);
    const auto is_key = [&](SEXP other) { return other == string || utf8(other) == key; };
    const SEXP* const first =
        std::partition_point(begin, end, [&](SEXP other) { return utf8(other) < key; });
    // Most runs are short, so the end is looked for nearby first.
    std::ptrdiff_t reach = 1;
    while (reach < end - first && is_key(first[reach])) reach *= 2;
    const SEXP* const last =
        std::partition_point(first, first + std::min(reach, end - first), is_key);
    before[i] = static_cast<int>(first - begin);
    size[i] = static_cast<int>(last - first);
  }
  return Rcpp::List::create(_["before"] = before, _["size"] = size);
}

// For each of the `runs` of ascending `times`, how many lie below its limit.
// [[Rcpp::export(rng = false)]]
std::vector<int> count_in_runs_cpp(Rcpp::NumericVector times, SEXP runs, Rcpp::NumericVector limits,
                                   bool or_at) {
  const View<int> before = Fields(runs).integers("before"), size = Fields(runs).integers("size");
  std::vector<int> counts(limits.size());
  require(before.size == counts.size() && size.size == counts.size(), "each run needs a limit");
  for (std::size_t i = 0; i < counts.size(); ++i) {
    require(before[i] >= 0 && size[i] >= 0 && size[i] <= times.size() - before[i],
            "a run lies outside the table");
    const double* const first = times.begin() + before[i];
    const double limit = limits[i];
    const auto is_below = [=](double time) { return or_at ? time <= limit : time < limit; };
    counts[i] = static_cast<int>(std::partition_point(first, first + size[i], is_below) - first);
  }
  return counts;
}

// For each row, the first that equals it in all the columns, which `column_at` gives one by one
// until no rows are equal.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector first_copies_cpp(Rcpp::Function column_at, int n_columns, int n_rows) {
  require(n_rows >= 0, "a count is negative");
  Rcpp::IntegerVector firsts(allocate_column(INTSXP, n_rows));
  Copies copies(firsts.begin(), n_rows);
  for (int j = 1; j <= n_columns && !copies.are_all_distinct(); ++j) {
    const Rcpp::RObject column = column_at(j);
    Program program;
    program.n_rows = n_rows;
    bind_vectors({{column, program.columns.emplace_back()}}, n_rows, 1);
    interruptible([&] {
      parallel_for(runtime_with(1), 1, 0, [&](std::size_t) { copies.split(program, 0); });
    });
  }
  return firsts;
}

// For each group, its rows whose entry in the `column` of `counts` is positive.
// [[Rcpp::export(rng = false)]]
Rcpp::List rows_by_group_cpp(Rcpp::IntegerVector groups, int n_groups, Rcpp::NumericMatrix counts,
                             int column) {
  const int size = counts.nrow();
  require(n_groups >= 0 && groups.size() == size && column >= 1 && column <= counts.ncol(),
          "each row needs a group");
  std::vector<std::vector<int>> rows(n_groups);
  const double* const weights = counts.begin() + static_cast<R_xlen_t>(column - 1) * size;
  const int* const numbers = groups.begin();
  for (int i = 0; i < size; ++i) {
    if (weights[i] > 0) rows[position(numbers[i], n_groups)].push_back(i + 1);
  }
  return Rcpp::wrap(rows);
}

// The first row of each group.
// [[Rcpp::export(rng = false)]]
std::vector<int> first_rows_cpp(Rcpp::IntegerVector groups, int n_groups) {
  require(n_groups >= 0, "a count is negative");
  std::vector<int> rows(n_groups, NA_INTEGER);
  const int* const numbers = groups.begin();
  for (int i = static_cast<int>(groups.size()); i > 0; --i)
    rows[position(numbers[i - 1], n_groups)] = i;
  return rows;
}

// The first row of each group at which `x` is least.
// [[Rcpp::export(rng = false)]]
std::vector<int> least_rows_cpp(Rcpp::NumericVector x, Rcpp::IntegerVector groups, int n_groups) {
  require(n_groups >= 0 && x.size() == groups.size(), "each row needs a group");
  std::vector<int> rows(n_groups, NA_INTEGER);
  std::vector<double> least(n_groups, R_PosInf);
  const double* const values = x.begin();
  const int* const numbers = groups.begin();
  for (int i = 0, size = static_cast<int>(x.size()); i < size; ++i) {
    const std::size_t k = position(numbers[i], n_groups);
    if (values[i] < least[k]) least[k] = values[i], rows[k] = i + 1;
  }
  return rows;
}

// What each account's reports up to `as_of` show; account_book() lists the results.
// [[Rcpp::export(rng = false)]]
Rcpp::List summarise_reports_cpp(SEXP reports, Rcpp::NumericVector opening_months, double as_of,
                                 double window, double bad) {
  const Fields fields(reports);
  const View<int> accounts = fields.integers("account"), days = fields.integers("day");
  const View<double> arrears = fields.numbers("arrears"), dates = fields.numbers("dates"),
                     months = fields.numbers("months");
  require(days.size == accounts.size && arrears.size == accounts.size && dates.size == months.size,
          "the reports' columns differ in length");
  const int size = static_cast<int>(opening_months.size());
  const double* const opened = opening_months.begin();
  const double never = R_NegInf;
  std::vector<double> reported(size, never), known(size, never), blank(size, never),
      worst(size, never), current(size, never), went_bad(size, R_PosInf);
  for (std::size_t i = 0; i < accounts.size; ++i) {
    const std::size_t k = position(accounts[i], size);
    const std::size_t day = position(days[i], static_cast<int>(dates.size));
    const double date = dates[day], age = months[day] - opened[k], late = arrears[i];
    if (date > as_of) continue;
    reported[k] = std::max(reported[k], date);
    if (age < 0 || age > window) continue;
    if (std::isnan(late)) {
      if (age > 0) blank[k] = std::max(blank[k], date);
      continue;
    }
    worst[k] = std::max(worst[k], late);
    if (late >= bad) went_bad[k] = std::min(went_bad[k], age);
    if (date > known[k] || (date == known[k] && late > current[k])) current[k] = late;
    known[k] = std::max(known[k], date);
  }
  return Rcpp::List::create(_["reported"] = reported, _["known"] = known, _["blank"] = blank,
                            _["worst"] = worst, _["current"] = current, _["went_bad"] = went_bad);
}

// The three columns of `counts` added up by cell, where each sample has a cell for each bin.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix sum_by_cell_cpp(Rcpp::NumericMatrix counts, Rcpp::IntegerVector samples,
                                    int n_samples, Rcpp::NumericVector bins, int n_bins) {
  const R_xlen_t size = counts.nrow();
  require(counts.ncol() == 3 && samples.size() == size && bins.size() == size,
          "each row needs three counts and a cell");
  require(n_samples >= 0 && n_bins >= 0 && 1.0 * n_samples * n_bins < 1e9, "too many cells");
  const R_xlen_t n_cells = n_samples * n_bins;
  Rcpp::NumericMatrix totals(static_cast<int>(n_cells), 3);
  double* const out = totals.begin();
  const double *const in = counts.begin(), *const bin = bins.begin();
  const int* const sample = samples.begin();
  for (R_xlen_t i = 0; i < size; ++i) {
    double* const cell = out + position(sample[i], n_samples) * n_bins + position(bin[i], n_bins);
    cell[0] += in[i];
    cell[n_cells] += in[size + i];
    cell[2 * n_cells] += in[2 * size + i];
  }
  return totals;
}

// which(is.na(x)), in one pass.
// [[Rcpp::export(rng = false)]]
std::vector<int> nan_rows_cpp(Rcpp::NumericVector x) {
  return rows_where(x, [](double value) { return std::isnan(value); });
}

// which(x < lower | x > upper), in one pass.
// [[Rcpp::export(rng = false)]]
std::vector<int> rows_outside_cpp(Rcpp::NumericVector x, double lower, double upper) {
  return rows_where(x, [=](double value) { return value < lower || value > upper; });
}
