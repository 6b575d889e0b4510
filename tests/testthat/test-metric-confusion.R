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

test_that("real predictions give the published counts, from classes or probabilities", {
  rows <- read_shared("results.csv")
  counts <- confusion_table(rows$fact, rows$predict)
  expect_identical(c(t(counts)), c(464, 282, 73, 525))
  expect_identical(confusion_table(rows$fact, rows$probability), counts)
  expect_equal(metric_auc(rows$fact, rows$probability), 0.7874797134, tolerance = 1e-9)
  expect_output(print(counts), "predicted.*actual")
  expect_near(tidy(counts)[2, -1], c(.650558, .877926, .747331, 598))
  expect_draws(plot(counts))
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

test_that("classes, scores and the event are told apart", {
  truth <- c("no", "yes", "yes", "no")
  expect_identical(metric_accuracy(truth, factor(c("no", "yes", "no", "no"), c("yes", "no"))), 0.75)
  expect_identical(metric_sensitivity(truth, c(0.1, 0.5, 0.4, 0.2), event = "yes"), 0.5)
  expect_identical(metric_precision(c(0, 1, 1), c(-2, 3, 7), threshold = -2), 2 / 3)
  expect_identical(metric_accuracy(c(0, 1, 1), c(FALSE, TRUE, FALSE)), 2 / 3)
  expect_identical(metric_sensitivity(c(1, 2, 3, 3), c(1, 2, 3, 1), event = 3), 0.5)
  expect_identical(metric_accuracy(c(truth, NA), c(NA, truth[-1], "no"), na_rm = TRUE), 1)
  expect_refusal(metric_precision(truth, truth), "event")
  expect_refusal(metric_accuracy(truth, toupper(truth)), "outcome", "never is")
  expect_refusal(metric_accuracy(c(0, 1, 1), c(-2, 3, 7)), "argument", "threshold")
  expect_refusal(metric_accuracy(1:3, c(0.2, 0.5, 0.9)), "outcome", "more than two")
})

test_that("one call gives what the single metrics give", {
  two <- random_scores(1)
  three <- random_scores(2, classes = 3)
  for (x in list(two, three, list(truth = cars$dist, prob = 3 * cars$speed))) {
    all <- metric_all(x$truth, x$prob, x$weights)
    single <- lapply(paste0("metric_", all$metric), do.call, list(x$truth, x$prob, x$weights))
    expect_equal(all$value, unlist(single))
    expect_gt(nrow(all), 11)
  }
  expect_identical(
    metric_all(worked$truth, 1:20)$metric, c("auc", "gini", "ks", "average_precision")
  )
  expect_near(on_worked(metric_all)[1, 3:4], c(.693199, 1))
})

test_that("the best threshold is that of a search through them all", {
  for (metric in c("corner", "accuracy", "youden")) {
    expect_identical(on_worked(best_threshold, metric)$threshold, 0.72)
  }
  truth <- c(1, 0, 0, 1, rep(0, 6))
  expect_identical(best_threshold(truth, 10:1 / 10, "corner")$threshold, 0.7)
  expect_near(best_threshold(truth, 10:1 / 10, "accuracy")[1:2], c(1, 0.9))
  x <- random_scores(3)
  cuts <- c(Inf, unique(x$prob))
  for (name in c("f", "mcc", "kappa", "balanced_accuracy")) {
    at <- function(cut) {
      get(paste0("metric_", name))(x$truth, x$prob, x$weights, threshold = cut, undefined = 0)
    }
    best <- best_threshold(x$truth, x$prob, name, weights = x$weights)
    expect_equal(c(best$value, at(best$threshold)), rep(max(sapply(cuts, at)), 2))
  }
  cost <- function(cut) mean(ifelse(x$truth == "b", 5 * (x$prob < cut), x$prob >= cut))
  expect_equal(
    best_threshold(x$truth, x$prob, costs = c(fn = 5, fp = 1))$value, min(sapply(cuts, cost))
  )
  expect_refusal(on_worked(best_threshold, costs = c(1, 5)), "argument", "fp and fn")
})

test_that("the swap sets hold the whole difference in profit", {
  new <- rev(worked$score)
  sets <- on_worked(swap_set, new, approval = 0.4, profit = c(good = 1, bad = -5))
  earned <- function(score) sum((1 - 6 * worked$truth)[rank(score) <= 8])
  expect_identical(sets$n, c(0, 8, 8, 4))
  expect_identical(sum(sets$gain), earned(new) - earned(worked$score))
  expect_identical(on_worked(swap_set, new, thresholds = 0.59)[1:3], sets[1:3])
  expect_refusal(on_worked(swap_set, new), "argument", "either")
})

test_that("a threshold cuts the event's column, and foreign labels are refused", {
  prob <- cbind(`1` = worked$score, `0` = 1 - worked$score)
  expect_identical(
    confusion_table(worked$truth, prob, threshold = 0.8),
    on_worked(confusion_table, threshold = 0.8)
  )
  expect_refusal(metric_accuracy(iris$Species, as.integer(iris$Species)), "outcome", "never is")
})
