// The merging stage of CHAID (Kass 1980), and of exhaustive CHAID (Biggs, de Ville and Suen 1991).
//
// The most alike pair of groups merges again and again. Each group remembers its most alike
// partner, and searches again only when that stale answer comes to the top, so K levels cost about
// K^2 cheap statistics and far fewer p-values.
#pragma once

#include "homogeneity.h"

namespace prepline {

enum class Scale {
  kNominal,  // any two groups may merge
  kOrdinal,  // only neighbours
  kFloating  // ordinal, but the last level may join any group
};

struct ChaidRules {
  Test test;
  double alpha;
  double min_size;
  bool exhaustive;
  bool bonferroni;
};

struct ChaidResult {
  std::vector<int> groups;  // for each level, from 1 in order of first appearance
  Evidence evidence;        // for those groups, which the caller may find too alike to keep
  double log_p = 0;
};

ChaidResult merge_chaid(const Sums& levels, Scale scale, const ChaidRules& rules);

}  // namespace prepline
