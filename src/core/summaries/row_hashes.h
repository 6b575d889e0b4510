#pragma once

#include "target.h"

namespace prepline {

// Hashes depend on the values alone: not on the platform, the text's encoding, or whether a column
// is a factor or text, integer or double. Saved fingerprints depend on them.
struct TableHashes {
  double ordered = 0;    // of all the rows, in order; 52 bits, which a double holds exactly
  double unordered = 0;  // the same in any order of the rows
};

// Where `high` and `low` are not null, they get the two halves of each row's own hash.
TableHashes hash_rows(const Runtime& runtime, const Program& program,
                      const std::vector<ColumnId>& columns, int* high, int* low);

}  // namespace prepline
