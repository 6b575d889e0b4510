// Level means, and how far empirical Bayes would pull them towards the overall mean.
#pragma once

#include "../sums.h"

namespace prepline {

// How many rows' worth of weight the overall mean deserves in each level: the variance within
// levels over the variance of their true means, both from a one-way analysis of variance.
double prior_strength(const Sums& levels, Measure measure);

// A row a level and then one for all of them; a column a class, or one for a number.
Sums level_means(const Sums& levels, Measure measure);

}  // namespace prepline
