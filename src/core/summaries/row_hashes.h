#pragma once

#include "target.h"

namespace prepline {

// Hashes have 52 bits, so that a double holds one exactly. They depend on the values alone: not on
// the platform, the text's encoding, or whether a column is a factor or text, integer or double.
struct RowHashes {
  double table = 0;            // of all the rows, in order
  std::vector<double> least;   // the least distinct row hashes, ascending: a sample of the rows
  std::vector<double> copies;  // how many rows have each
};

RowHashes hash_rows(const Runtime& runtime, const Program& program,
                    const std::vector<ColumnId>& columns, std::size_t sample_size);

}  // namespace prepline
