#pragma once

#include "convert.h"
#include "core/summaries/target.h"

namespace prepline {

// Reads the list that memory_target() makes, whose codes are in range by construction.
inline Target to_target(SEXP list, const Program& program) {
  const Fields fields(list);
  const auto per_row = [&](const auto& view) {
    require(view.size == 0 || view.size == program.n_rows, "a target differs in length");
    return view.data;
  };
  Target target;
  target.measure = to_measure(fields);
  target.fold_width = fields.count("width");
  target.n_folds = fields.count("n_folds");
  target.classes = per_row(fields.integers("classes"));
  target.values = per_row(fields.numbers("values"));
  target.weights = per_row(fields.numbers("weights"));
  target.folds = per_row(fields.integers("folds"));
  target.has_idle_rows = fields.flag("has_idle_rows");
  return target;
}

}  // namespace prepline
