#include "core/radix_sort.h"
#include "core/solvers/row_index.h"
#include "core/summaries/row_hashes.h"
#include "table.h"

using namespace prepline;
using Rcpp::_;

// Hashes of the whole table and, with `by_row`, the two halves of each row's.
// [[Rcpp::export(rng = false)]]
Rcpp::List hash_rows_cpp(SEXP data, SEXP columns, bool by_row) {
  const Table table(data, columns);
  const std::size_t size = by_row ? table.program().n_rows : 0;
  Rcpp::IntegerVector high(Rcpp::no_init(size)), low(Rcpp::no_init(size));
  int* const highs = by_row ? high.begin() : nullptr;
  int* const lows = low.begin();
  const TableHashes hashes = interruptible([&] {
    return hash_rows(runtime_with(table.threads()), table.program(), table.wanted(), highs, lows);
  });
  return Rcpp::List::create(_["ordered"] = hashes.ordered, _["unordered"] = hashes.unordered,
                            _["high"] = high, _["low"] = low);
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector witnesses_cpp(Rcpp::NumericVector values) {
  Rcpp::IntegerVector witnesses(Rcpp::no_init(values.size()));
  std::transform(values.begin(), values.end(), witnesses.begin(), witness_of);
  return witnesses;
}

// The `anchors` and `witnesses` of `keys` in ascending order, with the `rows` that they came from.
// [[Rcpp::export(rng = false)]]
Rcpp::List sort_keys_cpp(SEXP keys, int threads) {
  const Fields given(keys);
  const View<int> anchors = given.integers("anchors"), witnesses = given.integers("witnesses");
  require(anchors.size == witnesses.size, "the keys of rows do not match");
  constexpr std::int64_t kOffset = std::int64_t{1} << 31;  // makes an int's order that of a key
  const auto item = [&](std::size_t i) {
    const auto high = static_cast<Key>(anchors[i] + kOffset);
    return Keyed<int>{high << 32 | static_cast<Key>(witnesses[i] + kOffset), static_cast<int>(i)};
  };
  const auto sorted = interruptible([&] {
    return SortedParts<Keyed<int>>(runtime_with(threads), anchors.size, item,
                                   [](std::size_t) { return 0; });
  });
  const auto column = [&](auto value_of) {
    Rcpp::IntegerVector values(allocate_column(INTSXP, anchors.size));
    std::transform(sorted.begin(0), sorted.end(0), values.begin(), value_of);
    return values;
  };
  const auto half = [](Key bits) {
    return static_cast<int>(static_cast<std::int64_t>(bits & 0xFFFFFFFF) - kOffset);
  };
  return Rcpp::List::create(_["anchors"] = column([&](auto x) { return half(x.key >> 32); }),
                            _["witnesses"] = column([&](auto x) { return half(x.key); }),
                            _["rows"] = column([](auto x) { return x.payload + 1; }));
}

// `keys` has each row's `anchors`, and its `witnesses` or a range of them up to `highest`. Gives
// each `row` that is found, the `first` entry of the index that it matches, and their `count`.
// [[Rcpp::export(rng = false)]]
Rcpp::List find_rows_cpp(SEXP index, SEXP keys) {
  const Fields stored(index), given(keys);
  const View<int> known = stored.integers("anchors"), anchors = given.integers("anchors");
  const View<int> low = given.integers("witnesses");
  const bool is_exact = !given.has("highest");
  const View<int> high = is_exact ? low : given.integers("highest");
  require(stored.integers("witnesses").size == known.size && low.size == anchors.size &&
              high.size == anchors.size,
          "the keys of rows do not match");
  RowIndex rows(known.data, stored.integers("witnesses").data, known.size);
  if (is_exact && anchors.size > known.size / 50) rows.build_filter();
  std::vector<int> row, first, count;
  for (std::size_t i = 0; i < anchors.size; ++i) {
    if (!rows.may_hold(anchors[i], low[i])) continue;
    const auto [begin, end] = rows.find(anchors[i], low[i], high[i]);
    if (begin >= end) continue;
    row.push_back(static_cast<int>(i + 1));
    first.push_back(static_cast<int>(begin + 1));
    count.push_back(static_cast<int>(end - begin));
  }
  return Rcpp::List::create(_["row"] = row, _["first"] = first, _["count"] = count);
}
