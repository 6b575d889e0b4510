#pragma once

#include "target.h"

namespace prepline {

// The event is the target's second class. With a `thinning` of k, about one row in k is read.
GlmSums sum_logistic(const Runtime& runtime, const Program& program,
                     const std::vector<ColumnId>& columns, const Target& target,
                     const std::vector<double>& coefficients, std::size_t thinning);

}  // namespace prepline
