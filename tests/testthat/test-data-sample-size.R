test_that("sample sizes and events per variable follow the worked examples", {
  sizes <- c(
    sample_minimum(0.07, 0.007), sample_minimum(0.5, 0.007), sample_minimum(0.5, 0.04),
    sample_minimum(0.5, 0.04, population = 1000), sample_minimum(0.5, 0.1, relative = TRUE)
  )
  expect_identical(sizes, ceiling(c(5103.65, 19599.28, 600.23, 375.32, 384.15)))
  train <- events_per_variable(rep(c("stay", "go"), c(1746, 1334)), 9)
  expect_near(train$per_variable, rep(148.2, 3), 0.05)
  expect_identical(train$enough, c(TRUE, TRUE, FALSE))
  expect_near(events_per_variable(0:1, 9, c(746, 598))$per_variable[[1]], 66.4, 0.05)
  expect_identical(events_per_variable(cars$dist, 2)$per_variable[[1]], 25)
})

test_that("undersampling leaves the number of events as it is", {
  y <- rep(1:0, c(60, 90))
  expect_equal(events_per_variable(y, 3, sampling_weights(30 - 29 * y)), events_per_variable(y, 3))
})
