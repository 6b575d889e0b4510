#include "copies.h"

#include <cmath>

#include "../keys.h"

namespace prepline {
namespace {

struct Member {
  Key value;
  int group;
  int row;

  Key hash() const { return (value ^ (value >> 32) ^ group * kGoldenRatio) * kGoldenRatio; }
};

// The first member with each value in each group.
class FirstMembers {
 public:
  // Makes room for `more`, of `most` in all. A large table is likely to fill, so it grows at once.
  void reserve(std::size_t more, std::size_t most) {
    const std::size_t size = members_.size() + more;
    if (2 * size <= slots_.size()) return;
    const bool is_large = size > 32768;
    if (is_large) members_.reserve(most);
    bits_ = is_large ? bit_width(most) + 1 : bit_width(size) + 2;
    slots_.assign(std::size_t{1} << bits_, 0);
    for (std::size_t k = 0; k < members_.size(); ++k) {
      slot_of(members_[k]) = static_cast<std::uint32_t>(k + 1);
    }
  }

  void prefetch(const Member& member) const {
    __builtin_prefetch(&slots_[member.hash() >> (64 - bits_)]);
  }

  int first_row(const Member& member) {
    std::uint32_t& slot = slot_of(member);
    if (slot == 0) {
      members_.push_back(member);
      slot = static_cast<std::uint32_t>(members_.size());
    }
    return members_[slot - 1].row;
  }

 private:
  std::uint32_t& slot_of(const Member& member) {
    for (std::size_t at = member.hash() >> (64 - bits_);; at = (at + 1) & (slots_.size() - 1)) {
      if (slots_[at] == 0) return slots_[at];
      const Member& other = members_[slots_[at] - 1];
      if (other.value == member.value && other.group == member.group) return slots_[at];
    }
  }

  std::vector<Member> members_;
  std::vector<std::uint32_t> slots_;  // a place among the members, from 1
  int bits_ = 0;
};

Key key_at(Block block, std::size_t i, bool is_category) {
  if (is_category) return static_cast<Key>(block.codes()[i]);
  return std::isnan(block.numbers()[i]) ? 0 : ordered_key(block.numbers()[i]);
}

}  // namespace

Copies::Copies(int* firsts, std::size_t n_rows)
    : firsts_(firsts), has_copy_(n_rows + 1, true), n_shared_(n_rows > 0 ? n_rows - 1 : 0) {
  std::fill_n(firsts, n_rows, 1);
}

void Copies::split(const Program& program, ColumnId column) {
  const bool is_category = program.columns[column].levels != nullptr;
  const std::size_t most = std::min(program.n_rows, 2 * n_shared_);
  std::vector<bool> has_copy(has_copy_.size(), false);
  std::vector<Member> members(std::min(kBlockRows, program.n_rows));
  FirstMembers known;
  n_shared_ = 0;
  scan_column(program, column, [&](Rows rows, Block block) {
    std::size_t size = 0;
    for (std::size_t i = 0; i < rows.size; ++i) {
      const int group = firsts_[rows.begin + i];
      members[size] = {key_at(block, i, is_category), group, static_cast<int>(rows.begin + i + 1)};
      size += has_copy_[group];
    }
    known.reserve(size, most);
    for (std::size_t k = 0; k < size; ++k) {
      if (k + kAhead < size) known.prefetch(members[k + kAhead]);
      const int first = firsts_[members[k].row - 1] = known.first_row(members[k]);
      if (first == members[k].row) continue;
      if (!has_copy[first]) has_copy[first] = true;
      ++n_shared_;
    }
  });
  has_copy_ = std::move(has_copy);
}

}  // namespace prepline
