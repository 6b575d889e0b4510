# Times the metrics and calibration beside their peers: Rscript bench/metrics.R

source("bench/helpers.R")
install_missing("ModelMetrics")
set.seed(1)
score <- stats::plogis(stats::rnorm(1e7, -2))
truth <- stats::rbinom(1e7, 1, score)

auc <- function() metric_auc(truth, score)
compare("metric_auc(), 10 million scores", auc, "order()", function() order(score))
compare("metric_auc(), 10 million scores", auc, "ModelMetrics::auc()", function() {
  ModelMetrics::auc(truth, score)
})
compare("metric_all()", function() metric_all(truth, score), "metric_auc()", auc, peer_runs = 9)

score <- score[1:1e6]
truth <- truth[1:1e6]
compare(
  "isotonic fit, a million scores", function() fit_calibrator(truth, score, "isotonic"),
  "isoreg()", function() stats::isoreg(score, truth),
  peer_runs = 1
)
