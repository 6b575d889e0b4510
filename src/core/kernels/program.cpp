#include "program.h"

#include <utility>

#include "../radix_sort.h"

namespace prepline {
namespace {

// For each column of a program, one more than its place among a cursor's stages, or 0. A wide table
// gets a cursor a column, and those cannot each afford an entry for every column.
class StageNumbers {
 public:
  StageNumbers(std::size_t n_columns, std::size_t n_targets)
      : all_(n_columns <= 256 * n_targets ? n_columns : 0, 0) {}

  std::size_t& operator[](ColumnId id) { return all_.empty() ? some_[id] : all_[id]; }

 private:
  std::vector<std::size_t> all_;
  std::unordered_map<ColumnId, std::size_t> some_;
};

}  // namespace

void Dictionary::reserve(std::size_t size) { levels_.reserve(size); }

Code Dictionary::append(std::string_view level, void* handle) {
  levels_.push_back({level, handle});
  return static_cast<Code>(levels_.size());
}

Code Dictionary::find(std::string_view level) {
  constexpr std::size_t kFew = 8;
  if (levels_.size() <= kFew) {
    const auto is_it = [level](const Level& known) { return known.text == level; };
    const auto found = std::find_if(levels_.begin(), levels_.end(), is_it);
    return found == levels_.end() ? 0 : static_cast<Code>(found - levels_.begin() + 1);
  }
  for (; indexed_ < levels_.size(); ++indexed_) {
    codes_.emplace(levels_[indexed_].text, static_cast<Code>(indexed_ + 1));
  }
  const auto found = codes_.find(level);
  return found == codes_.end() ? 0 : found->second;
}

Code Dictionary::intern(std::string_view level, void* handle) {
  const Code code = find(level);
  return code != 0 ? code : append(level, handle);
}

// By eight bytes at a time, so that each round reads a level once. No level holds a zero byte.
void Dictionary::sort(std::vector<std::size_t>& codes) const {
  struct Tie {
    std::size_t begin, end, depth;
  };
  std::vector<Tie> ties{{0, codes.size(), 0}};
  std::vector<Keyed<std::size_t>> items;
  items.reserve(codes.size());
  while (!ties.empty()) {
    checkpoint();
    const auto [begin, end, depth] = ties.back();
    ties.pop_back();
    items.clear();
    for (std::size_t i = begin; i < end; ++i) {
      if (i + 2 * kAhead < end) prefetch(codes[i + 2 * kAhead]);
      if (i + kAhead < end) __builtin_prefetch((*this)[codes[i + kAhead]].data());
      const std::string_view level = (*this)[codes[i]];
      Key key = 0;
      for (std::size_t k = depth; k < depth + sizeof key; ++k) {
        key = key << 8 | (k < level.size() ? static_cast<unsigned char>(level[k]) : 0);
      }
      items.push_back({key, codes[i]});
    }
    radix_sort(items);
    for (std::size_t first = 0, i = 0; i < items.size(); ++i) {
      codes[begin + i] = items[i].payload;
      if (i + 1 < items.size() && items[i + 1].key == items[i].key) continue;
      const bool goes_on = i > first && (items[i].key & 0xFF) != 0;
      if (goes_on) ties.push_back({begin + first, begin + i + 1, depth + sizeof(Key)});
      first = i + 1;
    }
  }
}

// Stages are laid out depth first, so that a block is used while it is still in the cache.
Cursor::Cursor(const Program& program, const std::vector<ColumnId>& targets,
               const std::vector<void*>& destinations)
    : results_(targets.size()) {
  StageNumbers staged(program.columns.size(), targets.size());
  std::vector<std::pair<ColumnId, std::size_t>> pending;
  stages_.reserve(std::min(program.columns.size(), 4 * targets.size()));
  inputs_.reserve(stages_.capacity());
  targets_.reserve(targets.size());
  for (const ColumnId target : targets) {
    pending.emplace_back(target, 0);
    while (!pending.empty()) {
      const ColumnId id = pending.back().first;
      const Column& column = program.columns[id];
      if (staged[id] != 0) {
        pending.pop_back();
      } else if (pending.back().second < column.inputs.size()) {
        const ColumnId input = column.inputs[pending.back().second++];
        pending.emplace_back(input, 0);
      } else {
        stages_.push_back({&column, inputs_.size(), nullptr, nullptr, Block()});
        for (const ColumnId input : column.inputs) inputs_.push_back(staged[input] - 1);
        staged[id] = stages_.size();
      }
    }
    targets_.push_back(staged[target] - 1);
  }
  for (std::size_t k = 0; k < destinations.size(); ++k) {
    stages_[targets_[k]].destination = destinations[k];
  }
  assign_scratch(std::min(kBlockRows, program.n_rows));
}

// A buffer is used again once its last reader has run.
void Cursor::assign_scratch(std::size_t block_rows) {
  std::vector<std::size_t> readers(stages_.size(), 0);
  for (const std::size_t input : inputs_) ++readers[input];
  for (const std::size_t target : targets_) ++readers[target];
  std::vector<void*> unused;
  for (Stage& stage : stages_) {
    if (stage.column->kernel && stage.destination == nullptr) {
      if (unused.empty()) {
        scratch_.emplace_back(new unsigned char[block_rows * sizeof(double)]);
        unused.push_back(scratch_.back().get());
      }
      stage.scratch = unused.back();
      unused.pop_back();
    }
    for_each_input(stage, [&](std::size_t input) {
      if (--readers[input] == 0 && stages_[input].scratch) unused.push_back(stages_[input].scratch);
    });
  }
}

void Cursor::evaluate(Rows rows) {
  for (Stage& stage : stages_) {
    const Column& column = *stage.column;
    if (!column.kernel) {
      stage.block = Block(column.borrowed + rows.begin);
      continue;
    }
    void* output = stage.scratch;
    if (stage.destination != nullptr) {
      const std::size_t cell_size = column.levels ? sizeof(Code) : sizeof(double);
      output = static_cast<unsigned char*>(stage.destination) + rows.begin * cell_size;
    }
    arguments_.clear();
    for_each_input(stage, [&](std::size_t input) { arguments_.push_back(stages_[input].block); });
    column.kernel->run(rows, arguments_.data(), output);
    stage.block = Block(output);
  }
  for (std::size_t k = 0; k < targets_.size(); ++k) results_[k] = stages_[targets_[k]].block;
}

std::vector<Rows> split_rows(std::size_t n_rows, std::size_t most) {
  const std::size_t blocks = (n_rows + kBlockRows - 1) / kBlockRows;
  const std::size_t step = (blocks + most - 1) / most * kBlockRows;
  std::vector<Rows> runs;
  for (std::size_t begin = 0; begin < n_rows; begin += step) {
    runs.push_back({begin, std::min(step, n_rows - begin)});
  }
  return runs;
}

}  // namespace prepline
