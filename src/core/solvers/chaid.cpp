#include "chaid.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "../parallel.h"

namespace prepline {
namespace {

constexpr double kLogZero = -std::numeric_limits<double>::infinity();

struct Match {
  std::size_t group;
  std::size_t partner;
  double log_p;
};

// Groups of levels. Each goes by its first level, and `active` lists them in order.
class Groups {
 public:
  Groups(const Sums& levels, Scale scale, Test test)
      : sums_(levels), scale_(scale), test_(test), merged_into_(levels.rows()) {
    std::iota(merged_into_.begin(), merged_into_.end(), 0);
    active_ = merged_into_;
    if (scale == Scale::kFloating) active_.pop_back();
    const Measure measure = test == Test::kF ? Measure::kMoments : Measure::kClasses;
    for (std::size_t g = 0; g < levels.rows(); ++g) {
      weights_.push_back(weight_of(measure, levels[g], levels.width()));
    }
  }

  const std::vector<std::size_t>& active() const { return active_; }
  double weight(std::size_t group) const { return weights_[group]; }
  std::size_t last_level() const { return sums_.rows() - 1; }
  void admit_floating_level() { active_.push_back(last_level()); }

  std::size_t merge(std::size_t a, std::size_t b) {
    if (a > b) std::swap(a, b);
    sums_.add(a, sums_[b]);
    weights_[a] += weights_[b];
    merged_into_[b] = a;
    active_.erase(std::lower_bound(active_.begin(), active_.end(), b));
    return a;
  }

  // Only candidates that no other surely beats need a p-value. The earliest wins a tie.
  Match most_alike(std::size_t group) const {
    checkpoint();
    std::vector<std::pair<std::size_t, Evidence>> rivals;
    for_each_partner(group, [&](std::size_t other) {
      const Evidence evidence = compare(std::array{sums_[group], sums_[other]},
                                        std::array{weights_[group], weights_[other]});
      for (const auto& rival : rivals) {
        if (rival.second.is_weaker_than(evidence)) return;
      }
      const auto beaten = [&](const auto& rival) { return evidence.is_weaker_than(rival.second); };
      rivals.erase(std::remove_if(rivals.begin(), rivals.end(), beaten), rivals.end());
      rivals.emplace_back(other, evidence);
    });
    Match best{group, group, kLogZero};
    for (const auto& [other, evidence] : rivals) {
      const double log_p = log_p_value(test_, evidence);
      if (best.partner == group || log_p > best.log_p) best = {group, other, log_p};
    }
    return best;
  }

  Evidence evidence() const {
    std::vector<const double*> rows;
    std::vector<double> weights;
    for (const std::size_t group : active_) {
      rows.push_back(sums_[group]);
      weights.push_back(weights_[group]);
    }
    return active_.size() < 2 ? Evidence() : compare(rows, weights);
  }
  double log_p() const { return log_p_value(test_, evidence()); }

  std::vector<int> labels() const {
    std::vector<int> labels(merged_into_.size());
    int next = 0;
    for (std::size_t level = 0; level < labels.size(); ++level) {
      labels[level] = merged_into_[level] == level ? ++next : labels[merged_into_[level]];
    }
    return labels;
  }

 private:
  template <typename Rows, typename Weights>
  Evidence compare(const Rows& rows, const Weights& weights) const {
    return test_ == Test::kF ? compare_means(rows)
                             : compare_classes(test_, rows, weights, sums_.width());
  }

  bool floats(std::size_t group) const {
    return scale_ == Scale::kFloating && group == last_level();
  }

  template <typename Visit>
  void for_each_partner(std::size_t group, Visit visit) const {
    const bool any = scale_ == Scale::kNominal || floats(group);
    for (std::size_t i = 0; i < active_.size(); ++i) {
      const bool adjacent =
          (i > 0 && active_[i - 1] == group) || (i + 1 < active_.size() && active_[i + 1] == group);
      if (active_[i] != group && (any || adjacent || floats(active_[i]))) visit(active_[i]);
    }
  }

  Sums sums_;
  Scale scale_;
  Test test_;
  std::vector<double> weights_;
  std::vector<std::size_t> merged_into_;
  std::vector<std::size_t> active_;
};

// Merges the most alike pair while it is alike enough, down to two groups at the fewest.
template <typename AlikeEnough, typename AfterMerge>
void merge_alike(Groups& groups, AlikeEnough alike_enough, AfterMerge after_merge) {
  if (groups.active().size() <= 2) return;
  const std::size_t size = groups.last_level() + 1;
  std::vector<Match> matches(size);
  std::vector<std::size_t> searched_at(size, 0);
  std::vector<std::size_t> changed_at(size, 0);
  for (const std::size_t group : groups.active()) matches[group] = groups.most_alike(group);
  for (std::size_t merges = 0; groups.active().size() > 2;) {
    const auto less_alike = [&](auto a, auto b) { return matches[a].log_p < matches[b].log_p; };
    std::size_t top = *std::max_element(groups.active().begin(), groups.active().end(), less_alike);
    const Match match = matches[top];
    if (changed_at[match.partner] <= searched_at[top]) {
      if (!alike_enough(match.log_p)) return;
      top = groups.merge(match.group, match.partner);
      changed_at[match.group] = changed_at[match.partner] = ++merges;
      after_merge(match);
    }
    matches[top] = groups.most_alike(top);
    searched_at[top] = merges;
  }
}

// Keeps the stage with the least p, and of equal ones the coarsest.
void merge_exhaustively(Groups& groups) {
  Groups trial = groups;
  std::vector<Match> merges;
  std::size_t best_stage = 0;
  double best_log_p = trial.log_p();
  const auto always = [](double) { return true; };
  merge_alike(trial, always, [&](const Match& match) {
    merges.push_back(match);
    const double log_p = trial.log_p();
    if (log_p <= best_log_p) {
      best_log_p = log_p;
      best_stage = merges.size();
    }
  });
  for (std::size_t i = 0; i < best_stage; ++i) groups.merge(merges[i].group, merges[i].partner);
}

void place_floating_level(Groups& groups) {
  groups.admit_floating_level();
  Groups joined = groups;
  joined.merge(groups.last_level(), groups.most_alike(groups.last_level()).partner);
  if (joined.log_p() <= groups.log_p()) groups = joined;
}

void merge_small(Groups& groups, double min_size) {
  while (groups.active().size() > 1) {
    const auto lighter = [&](auto a, auto b) { return groups.weight(a) < groups.weight(b); };
    const auto least = *std::min_element(groups.active().begin(), groups.active().end(), lighter);
    if (groups.weight(least) >= min_size) return;
    groups.merge(least, groups.most_alike(least).partner);
  }
}

double log_sum(double a, double b) {
  if (a < b) std::swap(a, b);
  return b == kLogZero ? a : a + std::log1p(std::exp(b - a));
}

double log_choose(double n, double k) {
  return k > n ? kLogZero : log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1);
}

// The ways to part n things into k groups, by S(n, k) = k S(n - 1, k) + S(n - 1, k - 1).
double log_stirling(std::size_t n, std::size_t k) {
  std::vector<double> row(n - k + 1, 0.0);  // S(groups + i, groups), starting from one group
  for (std::size_t groups = 2; groups <= k; ++groups) {
    checkpoint();
    const double log_groups = std::log(static_cast<double>(groups));
    for (std::size_t i = 1; i < row.size(); ++i) row[i] = log_sum(log_groups + row[i - 1], row[i]);
  }
  return row.back();
}

double log_bonferroni(std::size_t n_levels, std::size_t n_groups, Scale scale, bool exhaustive) {
  const auto i = static_cast<double>(n_levels);
  const auto r = static_cast<double>(n_groups);
  if (scale == Scale::kNominal) {
    // Biggs's count grows only as a cube, and alone would pass any noise that has many levels.
    const double log_ways = log_stirling(n_levels, n_groups);
    return exhaustive ? std::max(log_ways, std::log(i * (i * i - 1) / 2)) : log_ways;
  }
  if (exhaustive) return std::max(std::log(i * (i - 1) / 2), log_choose(i - 1, r - 1));
  if (scale == Scale::kOrdinal) return log_choose(i - 1, r - 1);
  return log_sum(log_choose(i - 2, r - 2), std::log(r) + log_choose(i - 2, r - 1));
}

}  // namespace

ChaidResult merge_chaid(const Sums& levels, Scale scale, const ChaidRules& rules) {
  ChaidResult result{std::vector<int>(levels.rows(), 1), {}, 0};
  if (levels.rows() < 2) return result;
  Groups groups(levels, scale, rules.test);
  if (rules.exhaustive) {
    merge_exhaustively(groups);
  } else {
    const auto not_significant = [&](double log_p) { return log_p > std::log(rules.alpha); };
    merge_alike(groups, not_significant, [](const Match&) {});
  }
  if (scale == Scale::kFloating) place_floating_level(groups);
  merge_small(groups, rules.min_size);

  const std::size_t n_groups = groups.active().size();
  result.evidence = groups.evidence();
  result.log_p = groups.log_p();
  if (rules.bonferroni && n_groups > 1) {
    const double log_tests = log_bonferroni(levels.rows(), n_groups, scale, rules.exhaustive);
    result.log_p = std::min(0.0, result.log_p + log_tests);
  }
  result.groups = groups.labels();
  return result;
}

}  // namespace prepline
