#pragma once

#include "target.h"

namespace prepline {

// One factor of a cross-product, made from a column x about its centre. It is 0 where x is not
// finite, so products of terms give pairwise-complete sums.
struct Term {
  enum class Form { kPresent, kValue, kSquare };
  std::size_t column;  // a position in the list of columns
  Form form;
  double center;
};

// The weighted sum of the product of every two terms, as a full square matrix. With
// `complete_rows`, a row counts only if every column is finite in it. One row in `thinning` is
// read.
Sums sum_products(const Runtime& runtime, const Program& program,
                  const std::vector<ColumnId>& columns, const std::vector<Term>& terms,
                  const Target& target, bool complete_rows, std::size_t thinning);

// A few rows of some columns, laid out for adding up their cross-products.
class ProductPanel {
 public:
  static constexpr std::size_t kRows = 256;

  explicit ProductPanel(std::size_t columns);
  double* operator[](std::size_t column) { return values_.data() + column * kStride; }

  // Adds the products of the first `rows` rows to the lower triangle of `products`.
  void add_products(std::size_t rows, Sums& products) { add_products(rows, all_, products); }

  // The same for the first few columns, which have these ascending `places` in `products`.
  void add_products(std::size_t rows, const std::vector<std::size_t>& places, Sums& products);

 private:
  static constexpr std::size_t kStride = kRows + 8;  // keeps columns off the same cache sets
  std::vector<std::size_t> all_;
  std::vector<double> values_;
};

// Splits the rows so that a square matrix of sums for each run stays small.
std::vector<Rows> split_for_products(std::size_t n_rows, std::size_t width);

// Adds up lower triangles, in order, and mirrors the result.
Sums pool_products(const Runtime& runtime, std::vector<Sums> parts, std::size_t width);

}  // namespace prepline
