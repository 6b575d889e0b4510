test_that("ordinal codes match the worked examples", {
  cities <- data.frame(x = c("Paris", "Moscow", "Moscow", NA, "Tokyo"), y = 0)
  expect_identical(coded(encode_ordinal(start = 0), cities$x, cities), c(1, 0, 0, 3, 2))
  expect_identical(
    coded(encode_ordinal(order = "appearance"), data = t9[c(5, 1, 8), ]), c(2, 1, 3, 0)
  )
  expect_identical(coded(encode_ordinal(levels = c("C", "D", "B", "A"))), c(4, 3, 1, 2))
  expect_refusal(coded(encode_ordinal(levels = "A")), "argument", "`x`")
  expect_identical(coded(encode_ordinal(order = "outcome", start = 0)), c(1, 0, 2, 1.5))
  joint <- fit_recipe(y ~ ., t9, encode_ordinal(order = "frequency", min_count = 2, combine = TRUE))
  expect_identical(predict(joint, t9)$x_age, c(1, 1, 2, 2, 3, 3, 0, 4, 4))
})

test_that("places by outcome do not leak", {
  data <- withr::with_seed(1, data.frame(x = paste(sample(800, 4000, TRUE)), y = runif(4000) < 0.4))
  expect_lt(abs(metric_auc(data$y, trained(encode_ordinal(order = "outcome"), data)) - 0.5), 0.04)
})

test_that("under sampling weights, min_count counts a level's own rows", {
  data <- undersampled()
  for (order in c("sorted", "outcome")) {
    step <- encode_ordinal(order = order, min_count = 20)
    codes <- tidy(fit_recipe(y ~ shop, data, step, weights = w), 1)
    is_rare <- codes$code == 0 | codes$code != round(codes$code)
    expect_setequal(codes$level[is_rare], names(which(table(data$shop) < 20)))
  }
})
