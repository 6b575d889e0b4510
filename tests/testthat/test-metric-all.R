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
  expect_equal(on_worked(metric_all)[1, 3:4], on_worked(test_auc)[4:5])
})
