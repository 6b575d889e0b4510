#pragma once

#include <cstdint>

namespace prepline {

// A fold from 1 to n_folds for a whole-number key. Each run of n_folds keys is dealt across all the
// folds from a pseudo-random start, so consecutive keys give folds of equal size. The arithmetic
// stays below 2^53, so that any database can repeat it.
inline int fold_of(std::int64_t key, std::int64_t n_folds, std::int64_t seed) {
  constexpr std::int64_t kPrime = 67108859;
  const std::int64_t place = key < 0 ? -key : key;
  std::int64_t hash = ((place / n_folds % kPrime) * 40692 + (seed % kPrime) * 48271 + 1) % kPrime;
  hash = (hash * hash + 12345) % kPrime;
  hash = (hash * hash + 12345) % kPrime;
  return static_cast<int>((hash + place) % n_folds) + 1;
}

}  // namespace prepline
