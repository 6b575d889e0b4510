#include "partition.h"

#include <array>
#include <cstdint>
#include <limits>

#include "../parallel.h"

namespace prepline {
namespace {

constexpr double kNoValue = -std::numeric_limits<double>::infinity();
constexpr std::uint32_t kNoPath = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t kRising = 0;
constexpr std::size_t kFalling = 1;

// moves[a][b]: after a step in direction a, the next may be in direction b.
using Moves = std::array<std::array<bool, 2>, 2>;

Moves moves_of(Shape shape) {
  const bool turns_down = shape == Shape::kPeak || shape == Shape::kFree;
  const bool turns_up = shape == Shape::kValley || shape == Shape::kFree;
  return {{{shape != Shape::kDecreasing, turns_down}, {turns_up, shape != Shape::kIncreasing}}};
}

class Search {
 public:
  // With `max_bins` 0 bins are not counted.
  Search(const BinScorer& scorer, Shape shape, const BinRules& rules, std::size_t max_bins)
      : scorer_(scorer),
        ordered_(scorer.has_rate() && (shape != Shape::kFree || rules.min_gap > 0)),
        moves_(moves_of(ordered_ ? shape : Shape::kIncreasing)),
        gap_(ordered_ ? rules.min_gap * (1 - 1e-10) : -1),
        price_(rules.penalty + 1e-9),  // of equal partitions the coarser wins
        counted_(max_bins > 0),
        layers_(std::max<std::size_t>(max_bins, 1)),
        frontiers_((scorer.n_cells() + 1) * layers_ * 2) {}

  Partition run() {
    const std::size_t size = scorer_.n_cells();
    for (std::size_t end = 1; end <= size; ++end) {
      if (end < size && !may_leave_rest(end)) continue;
      list_bins(end);
      for (std::size_t layer = 0; layer < layers_; ++layer) extend(end, layer);
    }
    Choice best;
    for (std::size_t layer = 0; layer < layers_; ++layer) {
      for (const std::size_t direction : {kRising, kFalling}) {
        best.consider(best_below(frontier(size, layer, direction), -kNoValue));
      }
    }
    if (best.path == kNoPath) return {{0}, kNoValue};
    Partition partition{{}, best.value};
    for (std::uint32_t path = best.path; path != kNoPath; path = paths_[path].previous) {
      partition.starts.insert(partition.starts.begin(), paths_[path].start);
    }
    return partition;
  }

 private:
  struct Bin {
    std::uint32_t start;
    BinScore score;
  };
  // A partition up to some cell. `height` is its last rate, negated on a falling frontier.
  struct Path {
    double height;
    double value;
    std::uint32_t start;
    std::uint32_t previous;
  };
  // A run of paths_ in which both height and value ascend.
  struct Frontier {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };
  struct Choice {
    double value = kNoValue;
    std::uint32_t path = kNoPath;
    void consider(const Choice& other) {
      if (other.value > value) *this = other;
    }
  };

  // Limits are minimums, so if all the later cells together break one, so would any bin of them.
  bool may_leave_rest(std::size_t end) const {
    return scorer_.score(end, scorer_.n_cells()).has_value();
  }

  Frontier& frontier(std::size_t end, std::size_t layer, std::size_t direction) {
    return frontiers_[(layer * 2 + direction) * (scorer_.n_cells() + 1) + end];
  }

  Choice best_below(Frontier run, double height) const {
    const auto first = paths_.begin() + run.begin;
    const auto above = std::partition_point(first, paths_.begin() + run.end,
                                            [&](const Path& path) { return path.height < height; });
    if (above == first) return {};
    return {(above - 1)->value, static_cast<std::uint32_t>(above - 1 - paths_.begin())};
  }

  void list_bins(std::size_t end) {
    checkpoint();
    bins_.clear();
    for (std::uint32_t start = 0; start < end; ++start) {
      const std::optional<BinScore> score = scorer_.score(start, end);
      if (!score) break;
      bins_.push_back({start, {ordered_ ? score->rate : 0, score->gain}});
    }
    if (!ordered_) return;
    std::sort(bins_.begin(), bins_.end(), [](const Bin& a, const Bin& b) {
      return a.score.rate < b.score.rate || (a.score.rate == b.score.rate && a.start < b.start);
    });
  }

  // The best partition that `bin` can follow by a step in `direction`.
  Choice best_before(const Bin& bin, std::size_t layer, std::size_t direction) {
    if (bin.start == 0) return layer == 0 ? Choice{price_, kNoPath} : Choice{};
    if (counted_ && layer == 0) return {};
    const double height = direction == kRising ? bin.score.rate : -bin.score.rate;
    return best_below(frontier(bin.start, counted_ ? layer - 1 : 0, direction), height - gap_);
  }

  void extend(std::size_t end, std::size_t layer) {
    for (const std::size_t step : {kRising, kFalling}) {
      if (!moves_[step][step]) continue;
      before_[step].clear();
      for (const Bin& bin : bins_) before_[step].push_back(best_before(bin, layer, step));
    }
    for (const std::size_t next : {kRising, kFalling}) {
      if (!moves_[next][next]) continue;
      const auto begin = static_cast<std::uint32_t>(paths_.size());
      double record = kNoValue;
      for (std::size_t k = 0; k < bins_.size(); ++k) {
        const std::size_t i = next == kRising ? k : bins_.size() - 1 - k;
        Choice choice;
        for (const std::size_t step : {kRising, kFalling}) {
          if (moves_[step][next]) choice.consider(before_[step][i]);
        }
        const auto [rate, gain] = bins_[i].score;
        const double value = choice.value + gain - price_;
        if (value <= record) continue;
        record = value;
        paths_.push_back({next == kRising ? rate : -rate, value, bins_[i].start, choice.path});
      }
      frontier(end, layer, next) = {begin, static_cast<std::uint32_t>(paths_.size())};
    }
  }

  const BinScorer& scorer_;
  bool ordered_;  // whether rates constrain the order of bins at all
  Moves moves_;
  double gap_;
  double price_;
  bool counted_;
  std::size_t layers_;
  std::vector<Frontier> frontiers_;
  std::vector<Path> paths_;
  std::vector<Bin> bins_;
  std::array<std::vector<Choice>, 2> before_;
};

}  // namespace

Partition best_partition(const BinScorer& scorer, Shape shape, const BinRules& rules) {
  Partition partition = Search(scorer, shape, rules, 0).run();
  if (partition.starts.size() <= rules.max_bins) return partition;
  return Search(scorer, shape, rules, rules.max_bins).run();
}

}  // namespace prepline
