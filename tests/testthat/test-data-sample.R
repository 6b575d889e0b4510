test_that("every sample's weights estimate totals without bias", {
  data <- data.frame(x = (1:60)^2, g = rep(letters[1:6], c(2, 4, 6, 8, 10, 30)))
  for (method in c("simple", "stratified", "systematic", "cluster")) {
    by <- if (method %in% c("stratified", "cluster")) "g"
    totals <- sapply(1:300, function(seed) {
      with(sample_rows(data, 0.3, method, by, seed = seed), sum(x * weight))
    })
    expect_lt(abs(mean(totals) - sum(data$x)), 3.5 * sd(totals) / sqrt(300))
  }
  expect_identical(
    c(table(sample_rows(data, 30, by = g)$g)), c(a = 1L, b = 2L, c = 3L, d = 4L, e = 5L, f = 15L)
  )
  expect_identical(unique(diff(sqrt(sample_rows(data, 12, "systematic")$x))), 5)
  weights <- sampling_weights(rep(c(1, 10), c(30, 3)))
  expect_identical(sample_rows(data, c(f = 3), by = g)$weight, weights)
  expect_refusal(sample_rows(data, c(z = 3), by = g), "argument", "named among")
  expect_refusal(sample_rows(data, 61), "argument", "size")
  expect_refusal(sample_rows(data, 5, weight = "x"), "argument", "weight")
})

test_that("the weights do not join the dot", {
  drawn <- sample_rows(infert[c("case", "age")], c(`0` = 55), by = case)
  expect_identical(fit_recipe(case ~ ., drawn, scale_columns())$predictors, "age")
})
