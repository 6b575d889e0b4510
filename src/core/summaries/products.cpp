#include "products.h"

#include <array>
#include <numeric>

#include "../vectors.h"
#include "sparse_panel.h"

namespace prepline {
namespace {

using Tile = std::array<std::array<double, 4>, 2>;

// The products of two columns with four others. Columns lie `stride` apart.
Tile tile_products(const double* left, const double* right, std::size_t stride, std::size_t rows) {
  Quad a0{}, a1{}, a2{}, a3{}, b0{}, b1{}, b2{}, b3{};
  for (std::size_t i = 0; i < rows; i += 4) {
    Quad x0, x1, y;
    load(x0, left + i);
    load(x1, left + stride + i);
    const auto add_column = [&](std::size_t k, Quad& a, Quad& b) {
      load(y, right + k * stride + i);
      a += x0 * y;
      b += x1 * y;
    };
    add_column(0, a0, b0);
    add_column(1, a1, b1);
    add_column(2, a2, b2);
    add_column(3, a3, b3);
  }
  const auto total = [](const Quad& q) { return (q[0] + q[2]) + (q[1] + q[3]); };
  return {
      {{total(a0), total(a1), total(a2), total(a3)}, {total(b0), total(b1), total(b2), total(b3)}}};
}

bool are_finite(const double* values, std::size_t size) {
  return widened([=] { return lane_sum(size, [=](std::size_t i) { return values[i] * 0; }) == 0; });
}

void fill_term(const Term& term, const double* values, const double* root_weights, std::size_t rows,
               double* out) {
  if (term.form == Term::Form::kValue) {
    widened([=, center = term.center] {
      PREPLINE_SIMD
      for (std::size_t i = 0; i < rows; ++i) out[i] = (values[i] - center) * root_weights[i];
    });
    if (are_finite(out, rows)) return;
  }
  for (std::size_t i = 0; i < rows; ++i) {
    const double gap = values[i] - term.center;
    const double factor = term.form == Term::Form::kValue    ? gap
                          : term.form == Term::Form::kSquare ? gap * gap
                                                             : 1.0;
    out[i] = std::isfinite(values[i]) && root_weights[i] > 0 ? factor * root_weights[i] : 0.0;
  }
}

// Adds the products of terms, a few rows at a time, each term in the form that suits it there.
class TermPanels {
 public:
  explicit TermPanels(const std::vector<Term>& terms) : terms_(terms), dense_(terms.size()) {}

  void add(const Block* blocks, Rows part, const double* root_weights, Sums& products) {
    constexpr std::size_t kFewestForSparse = 16;
    sparse_.start(root_weights, part.size);
    dense_places_.clear();
    for (std::size_t t = 0; t < terms_.size(); ++t) {
      const Term& term = terms_[t];
      const double* values = blocks[term.column].numbers() + part.begin;
      const bool may_be_sparse =
          term.form == Term::Form::kValue && terms_.size() >= kFewestForSparse;
      if (may_be_sparse && sparse_.take(t, values, term.center)) continue;
      fill_term(term, values, root_weights, part.size, dense_[dense_places_.size()]);
      dense_places_.push_back(t);
    }
    dense_.add_products(part.size, dense_places_, products);
    sparse_.add_products(dense_, dense_places_, products);
  }

 private:
  const std::vector<Term>& terms_;
  ProductPanel dense_;
  std::vector<std::size_t> dense_places_;
  SparsePanel sparse_;
};

}  // namespace

ProductPanel::ProductPanel(std::size_t columns)
    : all_(columns), values_((columns + 4) * kStride, 0.0) {
  std::iota(all_.begin(), all_.end(), 0);
}

// Works on tiles of 2 by 4 columns, whose eight sums stay in registers.
void ProductPanel::add_products(std::size_t rows, const std::vector<std::size_t>& places,
                                Sums& products) {
  const std::size_t columns = places.size();
  for (std::size_t j = 0; j < columns; ++j) std::fill_n((*this)[j] + rows, 3, 0.0);  // to a Quad
  for (std::size_t a = 0; a < columns; a += 2) {
    if (a % 64 == 62) checkpoint();
    for (std::size_t b = 0; b <= a; b += 4) {
      const Tile tile = widened([=, left = (*this)[a], right = (*this)[b]] {
        return tile_products(left, right, kStride, rows);
      });
      for (std::size_t j = a; j < std::min(a + 2, columns); ++j) {
        for (std::size_t k = b; k < std::min(b + 4, j + 1); ++k) {
          products[places[j]][places[k]] += tile[j - a][k - b];
        }
      }
    }
  }
}

std::vector<Rows> split_for_products(std::size_t n_rows, std::size_t width) {
  return split_rows(n_rows, std::clamp<std::size_t>(4000000 / (width * width + 1), 2, 64));
}

Sums pool_products(const Runtime& runtime, std::vector<Sums> parts, std::size_t width) {
  constexpr std::size_t kBand = 64;  // keeps threads off the same cache lines of the mirror
  Sums total = parts.empty() ? Sums(width, width) : std::move(parts[0]);
  const double cells = static_cast<double>(width * width);
  parallel_for(runtime, (width + kBand - 1) / kBand, cells, [&](std::size_t band) {
    for (std::size_t j = band * kBand; j < std::min((band + 1) * kBand, width); ++j) {
      for (std::size_t k = 0; k <= j; ++k) {
        long double sum = total[j][k];
        for (std::size_t part = 1; part < parts.size(); ++part) sum += parts[part][j][k];
        total[j][k] = total[k][j] = static_cast<double>(sum);
      }
    }
  });
  return total;
}

Sums sum_products(const Runtime& runtime, const Program& program,
                  const std::vector<ColumnId>& columns, const std::vector<Term>& terms,
                  const Target& target, bool complete_rows, std::size_t thinning) {
  const std::vector<Rows> runs = split_for_products(program.n_rows, terms.size());
  std::vector<Sums> parts(runs.size());
  parallel_for(runtime, runs.size(), program.cells(terms.size()), [&](std::size_t run) {
    parts[run] = Sums(terms.size(), terms.size());
    TermPanels panels(terms);
    const Rows range{runs[run].begin, runs[run].size / thinning};
    Cursor(program, columns).scan(range, [&](Rows rows, const Block* blocks) {
      double root_weights[kBlockRows];
      for (std::size_t i = 0; i < rows.size; ++i) {
        const std::size_t row = rows.begin + i;
        root_weights[i] = target.counts(row) ? std::sqrt(target.weight(row)) : 0.0;
      }
      for (std::size_t j = 0; complete_rows && j < columns.size(); ++j) {
        if (are_finite(blocks[j].numbers(), rows.size)) continue;
        for (std::size_t i = 0; i < rows.size; ++i) {
          root_weights[i] *= std::isfinite(blocks[j].numbers()[i]);
        }
      }
      for (std::size_t first = 0; first < rows.size; first += ProductPanel::kRows) {
        const std::size_t size = std::min(ProductPanel::kRows, rows.size - first);
        panels.add(blocks, {first, size}, root_weights + first, parts[run]);
      }
    });
  });
  return pool_products(runtime, std::move(parts), terms.size());
}

}  // namespace prepline
