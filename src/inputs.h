#pragma once

#include "convert.h"
#include "core/kernels/program.h"

namespace prepline {

struct Input {
  SEXP vector;
  Column& column;
};

// Makes each column read its R vector in place.
void bind_vectors(const std::vector<Input>& inputs, std::size_t n_rows, int threads);

}  // namespace prepline
