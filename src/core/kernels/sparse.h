// A program's columns as a compressed sparse matrix, in time that follows its non-zero cells.
#pragma once

#include "../text/terms.h"
#include "program.h"

namespace prepline {

// One scan's worth of the matrix: a numeric column, all the indicators of one category, or all the
// terms of one text.
struct SparsePart {
  ColumnId column;
  std::vector<std::size_t> targets;  // its column of the matrix; or one for each code or term
  const TermRows* texts = nullptr;
  bool is_unit = false;  // whether the texts' rows are brought to length 1
};

constexpr std::size_t kNoTarget = static_cast<std::size_t>(-1);

template <typename Visit>
void for_each_term_cell(const Program& program, const SparsePart& part, Visit visit) {
  const TermRows& texts = *part.texts;
  scan_column(program, part.column, [&](Rows rows, Block block) {
    for (std::size_t i = 0; i < rows.size; ++i) {
      const auto text = static_cast<std::size_t>(block.codes()[i]);
      const double scale = texts.scale(text, part.is_unit);
      for (std::size_t k = texts.starts[text]; k < texts.starts[text + 1]; ++k) {
        const std::size_t target = part.targets[texts.terms[k]];
        if (target != kNoTarget) visit(target, rows.begin + i, texts.values[k] * scale);
      }
    }
  });
}

// Calls visit(matrix column, row, value) for each non-zero cell of a part, in order of row.
template <typename Visit>
void for_each_non_zero(const Program& program, const SparsePart& part, Visit visit) {
  if (part.texts != nullptr) return for_each_term_cell(program, part, visit);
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
