#pragma once

#include "target.h"

namespace prepline {

// Exact counts over the values that are not missing.
struct Frequencies {
  double distinct = 0;
  double first = 0;  // the weight of the commonest value
  double second = 0;
};

Frequencies count_frequencies(const Program& program, ColumnId column, const Target& target);

}  // namespace prepline
