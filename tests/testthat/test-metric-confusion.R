from_cells <- function(cells) {
  list(truth = rep(c(0, 0, 1, 1), cells), predicted = rep(c(0, 1, 0, 1), cells))
}

test_that("the worked confusion matrices hold", {
  metrics <- list(
    metric_accuracy, metric_sensitivity, metric_specificity, metric_balanced_accuracy,
    metric_precision, metric_f, metric_mcc, metric_kappa
  )
  cases <- rbind(
    c(464, 282, 73, 525, .735863, .877926, .621984, .749955, .650558, .747331, .507210, .483160),
    c(413, 333, 49, 549, .715774, .918060, .553619, .735840, .622449, .741892, .493528, .450459),
    c(729, 17, 492, 106, .621280, .177258, .977212, .577235, .861789, .294036, .266227, .167681),
    c(13411, 0, 1812, 0, .880970, 0, 1, .5, NA, 0, NA, 0),
    c(300, 0, 50, 950, .961538, .95, 1, .975, 1, .974359, .902378, .897638),
    c(100, 0, 100, 5, .512195, .047619, 1, .523810, 1, .090909, .154303, .046512),
    c(0, 100, 0, 105, .512195, 1, 0, .5, .512195, .677419, NA, 0),
    c(0, 5, 0, 95, .95, 1, 0, .5, .95, .974359, NA, 0),
    c(5, 0, 95, 0, .05, 0, 1, .5, NA, 0, NA, 0),
    c(1, 4, 5, 90, .91, .947368, .2, .573684, .957447, .952381, .135242, .134615),
    c(0, 2231, 0, 248, .100040, 1, 0, .5, .100040, .181885, NA, 0),
    c(50000, 0, 0, 50000, rep(1, 8))
  )
  for (i in seq_len(nrow(cases))) {
    rows <- c(from_cells(cases[i, 1:4]), undefined = NA)
    expect_near(lapply(metrics, do.call, rows), cases[i, -(1:4)])
  }
  churn <- from_cells(cases[1, 1:4])
  expect_near(do.call(metric_false_positive_rate, churn), .378016)
  expect_near(
    lapply(c(0.5, 2), function(b) do.call(metric_f, c(churn, beta = b))), c(.686095, .820569)
  )
  expect_warning(value <- metric_mcc(0:1, c(1, 1)), class = "prepline_warning_undefined")
  expect_identical(value, 0)
})

test_that("random cases agree with yardstick, with weights and averages", {
  skip_if_not_installed("yardstick")
  for (classes in 2:4) {
    x <- random_scores(classes, classes = classes)
    prob <- if (classes == 2) cbind(a = 1 - x$prob, b = x$prob) else x$prob
    called <- factor(colnames(prob)[max.col(prob, "first")])
    peer <- function(name, estimate = called, ...) {
      metric <- getExportedValue("yardstick", paste0(name, "_vec"))
      level <- if (classes == 2) "second" else "first"
      metric(x$truth, estimate, case_weights = x$weights, event_level = level, ...)
    }
    expect_equal(metric_accuracy(x$truth, prob, x$weights), peer("accuracy"))
    expect_equal(metric_mcc(x$truth, called, x$weights), peer("mcc"))
    expect_equal(metric_kappa(x$truth, called, x$weights), peer("kap"))
    expect_equal(metric_f(x$truth, called, x$weights, beta = 2), peer("f_meas", beta = 2))
    for (average in c("macro", "weighted", "micro")) {
      ours <- function(metric) metric(x$truth, called, x$weights, average = average)
      estimator <- sub("weighted", "macro_weighted", average)
      expect_equal(ours(metric_precision), peer("precision", estimator = estimator))
      expect_equal(ours(metric_sensitivity), peer("sens", estimator = estimator))
      expect_equal(ours(metric_specificity), peer("spec", estimator = estimator))
    }
    expect_equal(metric_log_loss(x$truth, x$prob, x$weights), peer("mn_log_loss", x$prob))
    expect_equal(
      metric_auc(x$truth, x$prob, x$weights),
      peer("roc_auc", x$prob, estimator = if (classes == 2) "binary" else "macro")
    )
    if (classes == 2) {
      expect_equal(
        metric_average_precision(x$truth, x$prob),
        yardstick::average_precision_vec(x$truth, x$prob, event_level = "second")
      )
    } else {
      expect_equal(metric_brier(x$truth, prob), yardstick::brier_class_vec(x$truth, prob))
      expect_equal(
        metric_auc(x$truth, prob, method = "pairs"), yardstick::roc_auc_vec(x$truth, prob)
      )
    }
  }
})
