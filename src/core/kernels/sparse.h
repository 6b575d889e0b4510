// A program's columns as a compressed sparse matrix, in time that follows its non-zero cells.
#pragma once

#include "program.h"

namespace prepline {

// One scan's worth of the matrix: a numeric column, or all the indicators of one category.
struct SparsePart {
  ColumnId column;
  std::vector<std::size_t> targets;  // its column of the matrix; for a category, one for each code
};

constexpr std::size_t kNoTarget = static_cast<std::size_t>(-1);

// Calls visit(matrix column, row, value) for each non-zero cell of a part, in order of row.
template <typename Visit>
void for_each_non_zero(const Program& program, const SparsePart& part, Visit visit) {
  const bool is_category = program.columns[part.column].levels != nullptr;
  scan_column(program, part.column, [&](Rows rows, Block block) {
    // The rows that have a cell are listed first, since a branch on each would be mispredicted.
    std::uint32_t hits[kBlockRows + 1];
    std::size_t n_hits = 0;
    const std::size_t* targets = part.targets.data();
    for (std::uint32_t i = 0; is_category && i < rows.size; ++i) {
      hits[n_hits] = i;
      n_hits += targets[block.codes()[i]] != kNoTarget;
    }
    for (std::size_t k = 0; k < n_hits; ++k) {
      visit(targets[block.codes()[hits[k]]], rows.begin + hits[k], 1.0);
    }
    for (std::size_t i = 0; !is_category && i < rows.size; ++i) {
      if (block.numbers()[i] != 0) visit(part.targets[0], rows.begin + i, block.numbers()[i]);
    }
  });
}

}  // namespace prepline
