test_that("a task has the event last, and scores only rows with an outcome and weight", {
  data <- data.frame(x = 1:4, y = c("bad", "good", NA, "bad"), w = c(1, 2, 3, 0))
  task <- new_task(y ~ ., data, rlang::quo(w), "bad", "fit_model")
  expect_identical(task$predictors, "x")
  expect_identical(task$truth, factor(data$y, c("good", "bad")))
  expect_identical(are_scored(task, 1:4), c(TRUE, TRUE, FALSE, FALSE))
  expect_refusal(fit_model(~x, data), "outcome", "needs an outcome")
})
