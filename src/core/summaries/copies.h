// Groups of equal rows, which each further column splits.
#pragma once

#include "../kernels/program.h"

namespace prepline {

class Copies {
 public:
  // Keeps, for each row, the first one that equals it so far, counted from 1.
  Copies(int* firsts, std::size_t n_rows);

  bool are_all_distinct() const { return n_shared_ == 0; }

  // Values are compared exactly, and missing ones are equal.
  void split(const Program& program, ColumnId column);

 private:
  int* firsts_;
  std::vector<bool> has_copy_;  // by a group's first row
  std::size_t n_shared_;        // rows that equal an earlier one
};

}  // namespace prepline
