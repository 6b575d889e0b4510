test_that("the default model equals lm() and glm()", {
  data <- na.omit(mixed_table())
  x <- data[c("amount", "age", "score", "total", "region", "grade", "owner")]
  weights <- rep_len(1:3, nrow(x))
  expected <- glm(data$y ~ ., binomial, x, weights)
  expect_equal(
    model_linear(x, factor(data$y), weights)(x), unname(fitted(expected)), tolerance = 1e-6
  )
  expect_equal(model_linear(x, data$twin)(x), unname(fitted(lm(data$twin ~ ., x))))
  expect_equal(model_linear(x[0], data$twin)(x[1:2, ]), rep(mean(data$twin), 2))
})

test_that("its penalties equal glmnet's", {
  skip_if_not_installed("glmnet")
  data <- mixed_table()
  x <- data[c("age", "score", "twin", "stuck")]
  for (alpha in c(0, 0.5, 1)) {
    # Newer versions of glmnet ask for the threshold in another way.
    peer <- suppressWarnings(
      glmnet::glmnet(as.matrix(x), data$y, "binomial", alpha = alpha, lambda = 0.02, thresh = 1e-14)
    )
    ours <- model_linear(x, factor(data$y), l1 = 0.02 * alpha, l2 = 0.02 * (1 - alpha))
    expect_near(ours(x), c(predict(peer, as.matrix(x), type = "response")), 1e-4)
  }
})

test_that("it copes with gaps, unseen levels and separation, and has a limit", {
  x <- data.frame(a = c(1, NA, 3, Inf, 5, 6), g = c("u", "u", "u", NA, "v", "v"), flat = 1)
  fit <- model_linear(x, factor(c(0, 0, 0, 1, 1, 1)))
  expect_near(fit(x), c(0, 0, 0, 1, 1, 1))
  expect_identical(fit(transform(x, g = "new")), fit(transform(x, g = "u")))
  expect_refusal(model_linear(data.frame(id = paste(1:3000)), 1:3000), "limit", "id")
  expect_refusal(model_linear(data.frame(on = Sys.Date() + 1:3), 1:3), "type", "on")
})
