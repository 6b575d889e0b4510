// Armadillo without its R glue, and silent, so that the core stays free of R and of streams.
#pragma once

#include <ostream>

namespace prepline {
inline std::ostream& nowhere() {
  static std::ostream stream(nullptr);
  return stream;
}
}  // namespace prepline

#define ARMA_COUT_STREAM prepline::nowhere()
#define ARMA_CERR_STREAM prepline::nowhere()
#define ARMA_32BIT_WORD 1
#define ARMA_WARN_LEVEL 0
#define ARMA_DONT_PRINT_EXCEPTIONS
#define ARMA_DONT_USE_WRAPPER
#define ARMA_DONT_USE_OPENMP
#define ARMA_DONT_USE_ARPACK
#define ARMA_DONT_USE_SUPERLU
#include <armadillo>
