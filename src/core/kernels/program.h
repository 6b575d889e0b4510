// A program is a graph of columns, each computed from earlier ones by a kernel. A cursor evaluates
// the part of it that some columns need, a block of rows at a time, so no whole intermediate
// column ever exists. Fitting and predicting both read their data this way.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "../parallel.h"

namespace prepline {

constexpr std::size_t kBlockRows = 2048;

// A category: 0 is missing, and k is the k-th level of the column's dictionary.
using Code = std::int32_t;

// The levels of a categorical column, as UTF-8 text that the host keeps alive. A level's `handle`
// is the host's own string, if it has one, which spares the host a search for it.
class Dictionary {
 public:
  void reserve(std::size_t size);
  Code append(std::string_view level, void* handle = nullptr);
  Code find(std::string_view level);                            // 0 if absent
  Code intern(std::string_view level, void* handle = nullptr);  // appends it if absent

  void* handle(std::size_t code) const { return levels_[code - 1].handle; }
  std::size_t size() const { return levels_.size(); }
  std::string_view operator[](std::size_t code) const { return levels_[code - 1].text; }

  // Sorts some codes by their levels' bytes.
  void sort(std::vector<std::size_t>& codes) const;
  void prefetch(std::size_t code) const { __builtin_prefetch(&levels_[code - 1]); }

 private:
  struct Level {
    std::string_view text;
    void* handle;
  };

  std::vector<Level> levels_;
  std::unordered_map<std::string_view, Code> codes_;  // filled only when a search needs it
  std::size_t indexed_ = 0;
};

struct Rows {
  std::size_t begin;
  std::size_t size;
};

// A block of doubles or of codes; the column's type says which.
class Block {
 public:
  explicit Block(const void* data = nullptr) : data_(data) {}
  const double* numbers() const { return static_cast<const double*>(data_); }
  const Code* codes() const { return static_cast<const Code*>(data_); }

 private:
  const void* data_;
};

class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual void run(Rows rows, const Block* inputs, void* output) const = 0;
};

using ColumnId = std::size_t;

struct TermRows;

struct Column {
  std::unique_ptr<Kernel> kernel;
  std::vector<ColumnId> inputs;
  std::shared_ptr<Dictionary> levels;  // null for numbers
  const double* borrowed = nullptr;    // in place of a kernel, for the host's own doubles
  std::shared_ptr<TermRows> terms;     // by code, for text that was split into terms
};

struct Program {
  std::size_t n_rows = 0;
  std::deque<Column> columns;  // grows without moving them

  double cells(std::size_t n_columns) const {
    return static_cast<double>(n_rows) * static_cast<double>(n_columns);
  }
};

// One thread's view of some columns of a program.
class Cursor {
 public:
  // A target with a destination is written straight into that whole-column buffer.
  Cursor(const Program& program, const std::vector<ColumnId>& targets,
         const std::vector<void*>& destinations = {});

  // Calls visit(rows, blocks) for each block of `range`, with one block a target.
  template <typename Visit>
  void scan(Rows range, Visit visit) {
    const std::size_t end = range.begin + range.size;
    for (std::size_t begin = range.begin; begin < end; begin += kBlockRows) {
      checkpoint();
      const Rows rows{begin, std::min(kBlockRows, end - begin)};
      evaluate(rows);
      visit(rows, results_.data());
    }
  }

 private:
  struct Stage {
    const Column* column;
    std::size_t first_input;  // its inputs start here in inputs_
    void* destination = nullptr;
    void* scratch = nullptr;
    Block block;
  };

  void assign_scratch(std::size_t block_rows);
  void evaluate(Rows rows);

  template <typename Visit>
  void for_each_input(const Stage& stage, Visit visit) const {
    for (std::size_t k = 0; k < stage.column->inputs.size(); ++k) {
      visit(inputs_[stage.first_input + k]);
    }
  }

  std::vector<Stage> stages_;
  std::vector<std::size_t> inputs_;  // positions in stages_
  std::vector<std::size_t> targets_;
  std::vector<std::unique_ptr<unsigned char[]>> scratch_;
  std::vector<Block> arguments_;
  std::vector<Block> results_;
};

// Calls visit(rows, block) for each block of one column.
template <typename Visit>
void scan_column(const Program& program, ColumnId column, Visit visit) {
  Cursor(program, {column}).scan({0, program.n_rows}, [&](Rows rows, const Block* blocks) {
    visit(rows, blocks[0]);
  });
}

// At most `most` runs of whole blocks that cover the rows. They do not depend on the thread count,
// so neither do sums taken run by run.
std::vector<Rows> split_rows(std::size_t n_rows, std::size_t most);

}  // namespace prepline
