#include "groups.h"

#include <cmath>
#include <limits>

#include "../radix_sort.h"

namespace prepline {
namespace {

using Member = Keyed<std::size_t>;  // a value and its row
constexpr Key kNoValue = ~Key{1};   // sorts last, and reads back as NaN

// Calls visit(row, code) for each row that has weight.
template <typename Visit>
void scan_codes(const Program& program, ColumnId column, const double* weights, Visit visit) {
  scan_column(program, column, [&](Rows rows, Block block) {
    for (std::size_t i = 0; i < rows.size; ++i) {
      if (!weights || weights[rows.begin + i] > 0) visit(rows.begin + i, block.codes()[i]);
    }
  });
}

struct Ranking {
  Dictionary levels;                // those that occur, sorted
  std::vector<int> ranks;           // by code, the position among those, or 0
  std::vector<std::size_t> counts;  // of rows, by position
};

Ranking rank_levels(const Program& program, ColumnId column, const double* weights) {
  const Dictionary& levels = *program.columns[column].levels;
  std::vector<std::size_t> counts(levels.size() + 1, 0);
  scan_codes(program, column, weights, [&](std::size_t, Code code) { ++counts[code]; });
  std::vector<std::size_t> codes;
  for (std::size_t code = 1; code <= levels.size(); ++code) {
    if (counts[code] > 0) codes.push_back(code);
  }
  levels.sort(codes);
  Ranking ranking{{}, std::vector<int>(counts.size(), 0), {0}};
  for (const std::size_t code : codes) {
    // Two pairs of levels can be joined into the same text.
    if (ranking.levels.size() == 0 || ranking.levels[ranking.levels.size()] != levels[code]) {
      ranking.levels.append(levels[code], levels.handle(code));
      ranking.counts.push_back(0);
    }
    ranking.ranks[code] = static_cast<int>(ranking.levels.size());
    ranking.counts.back() += counts[code];
  }
  return ranking;
}

// The members of group g, from 1, end at ends[g]. Calls visit(group, member, is_new) for each.
template <typename Visit>
void for_each_member(const Member* members, const std::vector<std::size_t>& ends, const int* folds,
                     Visit visit) {
  for (std::size_t group = 1; group < ends.size(); ++group) {
    for (std::size_t i = ends[group - 1]; i < ends[group]; ++i) {
      const bool is_new = i == ends[group - 1] || members[i].key != members[i - 1].key ||
                          (folds && folds[members[i].payload] != folds[members[i - 1].payload]);
      visit(static_cast<int>(group), members[i], is_new);
    }
  }
}

// A stable sort by value. Counting the lesser values of a few takes no branch that can be missed.
void sort_members(Member* members, std::size_t size, std::vector<Member>& copy) {
  constexpr std::size_t kFew = 24;
  copy.assign(members, members + size);
  if (size > kFew) {
    checkpoint();
    radix_sort(copy);
    std::copy(copy.begin(), copy.end(), members);
    return;
  }
  for (std::size_t i = 0; i < size; ++i) {
    std::size_t place = 0;
    for (std::size_t j = 0; j < size; ++j) place += copy[j].key < copy[i].key + (j < i);
    members[place] = copy[i];
  }
}

}  // namespace

GroupLabels group_rows(const Program& program, ColumnId key, ColumnId column, const double* weights,
                       const int* folds, const std::function<GroupedRows(std::size_t)>& allocate) {
  Ranking groups = rank_levels(program, key, weights);
  const bool is_category = program.columns[column].levels != nullptr;
  Ranking levels = is_category ? rank_levels(program, column, weights) : Ranking();
  const auto value_at = [&](Block block, std::size_t i) {
    if (is_category) {
      return block.codes()[i] == 0 ? kNoValue : ordered_key(levels.ranks[block.codes()[i]]);
    }
    return std::isnan(block.numbers()[i]) ? kNoValue : ordered_key(block.numbers()[i]);
  };

  std::vector<std::size_t>& next = groups.counts;
  std::size_t size = 0;
  for (std::size_t& count : next) size += std::exchange(count, size);
  const std::unique_ptr<Member[]> dealt(new Member[size]);
  std::vector<std::size_t> places(kBlockRows);
  Cursor(program, {key, column}).scan({0, program.n_rows}, [&](Rows rows, const Block* blocks) {
    for (std::size_t i = 0; i < rows.size; ++i) {
      const int group = groups.ranks[blocks[0].codes()[i]];
      const bool counts = group != 0 && (!weights || weights[rows.begin + i] > 0);
      places[i] = counts ? next[group]++ : size;
    }
    for (std::size_t i = 0; i < rows.size; ++i) {
      if (i + kAhead < rows.size) __builtin_prefetch(dealt.get() + places[i + kAhead], 1);
      if (places[i] < size) dealt[places[i]] = {value_at(blocks[1], i), rows.begin + i};
    }
  });

  std::vector<Member> copy;
  for (std::size_t group = 1; group < next.size(); ++group) {
    Member* first = dealt.get() + next[group - 1];
    if (folds) {
      std::stable_sort(first, dealt.get() + next[group],
                       [&](Member a, Member b) { return folds[a.payload] < folds[b.payload]; });
    }
    sort_members(first, next[group] - next[group - 1], copy);
  }

  std::size_t n_distinct = 0;
  for_each_member(dealt.get(), next, folds,
                  [&](int, Member, bool is_new) { n_distinct += is_new; });
  const GroupedRows out = allocate(n_distinct);
  std::size_t written = 0;
  for_each_member(dealt.get(), next, folds, [&](int group, Member member, bool is_new) {
    written += is_new;
    const std::size_t at = written - 1;
    out.groups[at] = group;
    out.values[at] = key_value(member.key);
    out.weights[at] = (is_new ? 0 : out.weights[at]) + (weights ? weights[member.payload] : 1);
    if (folds) out.folds[at] = folds[member.payload];
  });
  return {std::move(groups.levels), std::move(levels.levels)};
}

// Summed about a group's first value, so that a constant is exactly its own mean.
GroupLabels group_means(const Program& program, ColumnId key, ColumnId column,
                        const double* weights,
                        const std::function<GroupedRows(std::size_t)>& allocate) {
  struct Total {
    double pivot = 0, excess = 0, weight = 0;
  };
  Ranking groups = rank_levels(program, key, weights);
  std::vector<Total> totals(groups.counts.size());
  Cursor(program, {key, column}).scan({0, program.n_rows}, [&](Rows rows, const Block* blocks) {
    for (std::size_t i = 0; i < rows.size; ++i) {
      const double value = blocks[1].numbers()[i];
      const double weight = weights ? weights[rows.begin + i] : 1;
      if (std::isnan(value) || !(weight > 0)) continue;
      Total& total = totals[groups.ranks[blocks[0].codes()[i]]];
      if (total.weight == 0 && std::isfinite(value)) total.pivot = value;
      total.excess += weight * (value - total.pivot);
      total.weight += weight;
    }
  });
  const GroupedRows out = allocate(groups.levels.size());
  for (std::size_t at = 0; at < groups.levels.size(); ++at) {
    const Total& total = totals[at + 1];
    out.groups[at] = static_cast<int>(at + 1);
    out.values[at] = total.pivot + total.excess / total.weight;
    out.weights[at] = total.weight;
  }
  return {std::move(groups.levels), {}};
}

}  // namespace prepline
