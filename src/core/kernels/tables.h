// Kernels that give each row an entry of a table. Value is double, or Code for a categorical
// result.
#pragma once

#include <atomic>
#include <cmath>
#include <limits>
#include <utility>

#include "../vectors.h"
#include "program.h"

namespace prepline {

// Rows that met something which training did not have.
struct Surprises {
  std::atomic<std::size_t> unseen{0};
  std::atomic<std::size_t> missing{0};
};

// table[code], or with folds table[fold * codes + code], where fold 0 is for rows that are new.
template <typename Value>
class Lookup final : public Kernel {
 public:
  struct Watch {
    std::vector<std::uint8_t> unseen;  // by code; empty when every level is known
    bool missing = false;
    Surprises* counts = nullptr;
  };

  Lookup(std::vector<Value> table, std::size_t n_codes, const int* folds, Watch watch)
      : table_(std::move(table)), n_codes_(n_codes), folds_(folds), watch_(std::move(watch)) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    const Code* codes = inputs[0].codes();
    Value* out = static_cast<Value*>(output);
    if (folds_ == nullptr) {
      for (std::size_t i = 0; i < rows.size; ++i) out[i] = table_[codes[i]];
    } else {
      for (std::size_t i = 0; i < rows.size; ++i) {
        out[i] = table_[folds_[rows.begin + i] * n_codes_ + codes[i]];
      }
    }
    if (!watch_.unseen.empty()) {
      std::size_t unseen = 0;
      for (std::size_t i = 0; i < rows.size; ++i) unseen += watch_.unseen[codes[i]];
      watch_.counts->unseen += unseen;
    }
    if (watch_.missing) watch_.counts->missing += std::count(codes, codes + rows.size, 0);
  }

 private:
  std::vector<Value> table_;
  std::size_t n_codes_;
  const int* folds_;
  Watch watch_;
};

// Finds how many of some sorted numbers lie below a value, without a branch on the value.
class SortedNumbers {
 public:
  SortedNumbers(const double* numbers, std::size_t size)
      : padded_(numbers, numbers + size), size_(size) {
    while (2 * half_ <= size) half_ *= 2;
    padded_.resize(2 * half_, std::numeric_limits<double>::infinity());
  }

  std::size_t size() const { return size_; }

  // Runs the searches of a block in step, which lets the processor overlap them.
  void count_below(const double* values, std::size_t size, std::uint32_t* below) const {
    std::fill(below, below + size, 0);
    for (auto step = static_cast<std::uint32_t>(size_ > 0 ? half_ : 0); step > 0; step /= 2) {
      const double* probe = padded_.data() + step - 1;
      for (std::size_t i = 0; i < size; ++i) below[i] += step * (probe[below[i]] < values[i]);
    }
  }

  // Where a value of a block is the k-th of these numbers, its entry becomes first + k.
  void mark(const double* values, std::size_t size, std::size_t first,
            std::uint32_t* entries) const {
    constexpr std::size_t kFew = 6;
    for (std::size_t k = 0; size_ <= kFew && k < size_; ++k) {
      widened([=, number = padded_[k], entry = static_cast<std::uint32_t>(first + k)] {
        PREPLINE_SIMD
        for (std::size_t i = 0; i < size; ++i) {
          const std::uint32_t before = entries[i];
          entries[i] = values[i] == number ? entry : before;
        }
      });
    }
    if (size_ <= kFew) return;
    std::uint32_t below[kBlockRows];
    count_below(values, size, below);
    for (std::size_t i = 0; i < size; ++i) {
      const bool is_met = below[i] < size_ && padded_[below[i]] == values[i];
      entries[i] = is_met ? static_cast<std::uint32_t>(first + below[i]) : entries[i];
    }
  }

 private:
  std::vector<double> padded_;
  std::size_t size_;
  std::size_t half_ = 1;
};

// The table holds an entry for each interval (a, b], each special value, and missing.
template <typename Value>
class Cut final : public Kernel {
 public:
  Cut(SortedNumbers cuts, SortedNumbers special, std::vector<Value> table, Surprises* watch)
      : cuts_(std::move(cuts)),
        special_(std::move(special)),
        table_(std::move(table)),
        watch_(watch) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    const double* values = inputs[0].numbers();
    Value* out = static_cast<Value*>(output);
    std::uint32_t entries[kBlockRows];
    cuts_.count_below(values, rows.size, entries);
    special_.mark(values, rows.size, cuts_.size() + 1, entries);
    // NaN is below no cut, so its entry is 0 so far.
    const std::size_t last = table_.size() - 1;
    std::size_t missing = 0;
    for (std::size_t i = 0; i < rows.size; ++i) {
      const std::size_t is_missing = std::isnan(values[i]);
      out[i] = table_[entries[i] + is_missing * last];
      missing += is_missing;
    }
    if (watch_ != nullptr) watch_->missing += missing;
  }

 private:
  SortedNumbers cuts_;
  SortedNumbers special_;
  std::vector<Value> table_;
  Surprises* watch_;
};

}  // namespace prepline
