// Upper tail probabilities as logarithms, which stay finite where the probability underflows.
// R's own versions may raise a warning, which a worker thread must not do.
#pragma once

namespace prepline {

double log_gamma(double x);
double log_chi_square_tail(double statistic, double df);
double log_f_tail(double statistic, double df1, double df2);

}  // namespace prepline
