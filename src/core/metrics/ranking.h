#pragma once

#include <cstddef>

namespace prepline {

// Rows with a two-class truth and a score, none of them missing.
struct Scored {
  const int* is_event;
  const double* scores;
  const double* weights;  // null if all are 1
  std::size_t size;
};

// The chance that an event outscores a non-event, where a tie counts half.
double area_under_roc(const Scored& rows);

}  // namespace prepline
