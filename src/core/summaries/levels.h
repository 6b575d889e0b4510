#pragma once

#include "../keys.h"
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
  codes.reserve(dictionary.size());
  for (std::size_t code = 1; code <= dictionary.size(); ++code) {
    if (weight_of(target.measure, by_code[code], target.width()) > 0) codes.push_back(code);
  }
  dictionary.sort(codes);
  LevelSums result{{}, Sums(codes.size() + 1, target.width())};
  result.levels.reserve(codes.size());
  for (std::size_t k = 0; k < codes.size(); ++k) {
    if (k + kAhead < codes.size()) {
      dictionary.prefetch(codes[k + kAhead]);
      __builtin_prefetch(by_code[codes[k + kAhead]]);
    }
    result.levels.append(dictionary[codes[k]], dictionary.handle(codes[k]));
    result.sums.add(k, by_code[codes[k]]);
  }
  result.sums.add(codes.size(), by_code[0]);
  return result;
}

}  // namespace prepline
