#pragma once

#include "target.h"

namespace prepline {

struct LevelSums {
  Dictionary levels;  // those that hold weight, sorted by their bytes
  Sums sums;          // a row a level, then one for missing
};

inline LevelSums sum_levels(const Program& program, ColumnId column, const Target& target) {
  const Dictionary& dictionary = *program.columns[column].levels;
  Sums by_code(dictionary.size() + 1, target.width());
  scan_column(program, column,
              [&](Rows rows, Block block) { target.add(rows, block.codes(), by_code); });

  std::vector<std::size_t> codes;
  for (std::size_t code = 1; code <= dictionary.size(); ++code) {
    if (weight_of(target.measure, by_code[code], target.width()) > 0) codes.push_back(code);
  }
  dictionary.sort(codes);
  LevelSums result{{}, Sums(0, target.width())};
  for (const std::size_t code : codes) {
    result.levels.append(dictionary[code], dictionary.handle(code));
    result.sums.append(by_code[code]);
  }
  result.sums.append(by_code[0]);
  return result;
}

}  // namespace prepline
