// Groups of equal rows, which each further column splits.
#pragma once

#include "../kernels/program.h"
#include "../keys.h"

namespace prepline {

class Copies {
 public:
  // Keeps, for each row, the first one that equals it so far, counted from 1.
  Copies(int* firsts, std::size_t n_rows);

  bool are_all_distinct() const { return rows_.size() == n_groups_; }

  // Values are compared exactly, and missing ones are equal.
  void split(const Program& program, ColumnId column);

 private:
  std::vector<Key> keys_of(const Program& program, ColumnId column) const;
  void drop_single_rows(const std::vector<std::uint8_t>& has_copy);

  int* firsts_;
  std::vector<std::uint32_t> rows_;    // those that still equal another, ascending
  std::vector<std::uint32_t> groups_;  // for each of them, the same number for equal rows
  std::size_t n_groups_;
};

}  // namespace prepline
