#include "sparse_panel.h"

#include "../vectors.h"

namespace prepline {
namespace {

// A bit for each of at most 64 values that is not 0.
std::uint64_t nonzero_bits(const double* values, std::size_t size) {
  using Bits = std::uint64_t __attribute__((vector_size(sizeof(Quad))));
  Bits found{}, bits{1, 2, 4, 8};
  std::size_t i = 0;
  for (Quad quad; i + 4 <= size; i += 4, bits <<= 4) {
    load(quad, values + i);
    found |= reinterpret_cast<Bits>(quad != Quad{}) & bits;
  }
  std::uint64_t mask = found[0] | found[1] | found[2] | found[3];
  for (; i < size; ++i) mask |= std::uint64_t{values[i] != 0} << i;
  return mask;
}

}  // namespace

void SparsePanel::start(const double* root_weights, std::size_t rows) {
  root_weights_ = root_weights;
  rows_ = rows;
  weight_ = dot(root_weights, root_weights, rows);
  places_.clear();
  centers_.clear();
  totals_.clear();
  cells_.clear();
  firsts_.assign(1, 0);
}

bool SparsePanel::take(std::size_t place, const double* values, double center) {
  if (!std::isfinite(center * center * weight_)) return false;
  std::uint64_t masks[ProductPanel::kRows / 64] = {};
  const std::size_t count = widened([=, &masks, rows = rows_] {
    std::size_t found = 0;
    for (std::size_t first = 0; first < rows; first += 64) {
      masks[first / 64] = nonzero_bits(values + first, std::min<std::size_t>(64, rows - first));
      found += __builtin_popcountll(masks[first / 64]);
    }
    return found;
  });
  if (5 * count > rows_) return false;

  double total = 0;
  double weight = 0;
  for (std::size_t first = 0; first < rows_; first += 64) {
    for (std::uint64_t mask = masks[first / 64]; mask != 0; mask &= mask - 1) {
      const std::size_t row = first + __builtin_ctzll(mask);
      const double root = root_weights_[row];
      cells_.push_back({row, (std::isfinite(values[row]) ? values[row] : center) * root});
      total += cells_.back().value * root;
      weight += root * root;
    }
  }
  // Unless the zeros hold most of the weight, putting the centre back would cancel digits.
  if (2 * weight > weight_) {
    cells_.resize(firsts_.back());
    return false;
  }
  places_.push_back(place);
  centers_.push_back(center);
  totals_.push_back(total);
  firsts_.push_back(cells_.size());
  return true;
}

void SparsePanel::add_products(ProductPanel& dense, const std::vector<std::size_t>& dense_places,
                               Sums& products) {
  if (places_.empty()) return;
  widened([&] {
    add_with_dense(dense, dense_places, products);
    add_with_sparse(products);
  });
}

void SparsePanel::add_with_dense(ProductPanel& dense, const std::vector<std::size_t>& dense_places,
                                 Sums& products) {
  const std::size_t width = dense_places.size();
  std::vector<double> totals(width);
  dense_rows_.resize(rows_ * width);
  for (std::size_t k = 0; k < width; ++k) {
    const double* column = dense[k];
    totals[k] = dot(column, root_weights_, rows_);
    for (std::size_t i = 0; i < rows_; ++i) dense_rows_[i * width + k] = column[i];
  }
  std::vector<double> sums(width);
  for (std::size_t j = 0; j < places_.size(); ++j) {
    std::fill(sums.begin(), sums.end(), 0.0);
    for (std::size_t c = firsts_[j]; c < firsts_[j + 1]; ++c) {
      add_multiple(sums.data(), dense_rows_.data() + cells_[c].index * width, cells_[c].value,
                   width);
    }
    for (std::size_t k = 0; k < width; ++k) {
      const auto [low, high] = std::minmax(places_[j], dense_places[k]);
      products[high][low] += sums[k] - centers_[j] * totals[k];
    }
  }
}

void SparsePanel::add_with_sparse(Sums& products) {
  for (std::vector<Cell>& row : by_row_) row.clear();
  std::vector<double> sums(places_.size());
  for (std::size_t j = 0; j < places_.size(); ++j) {
    if (j % 256 == 255) checkpoint();
    std::fill_n(sums.begin(), j + 1, 0.0);
    for (std::size_t c = firsts_[j]; c < firsts_[j + 1]; ++c) {
      const auto [row, value] = cells_[c];
      by_row_[row].push_back({j, value});
      for (const Cell& other : by_row_[row]) sums[other.index] += value * other.value;
    }
    add_multiple(sums.data(), totals_.data(), -centers_[j], j + 1);
    add_multiple(sums.data(), centers_.data(), centers_[j] * weight_ - totals_[j], j + 1);
    double* line = products[places_[j]];
    for (std::size_t k = 0; k <= j; ++k) line[places_[k]] += sums[k];
  }
}

}  // namespace prepline
