# The rows that each fit of a learning curve was trained on.
training_rows <- function(data, ...) {
  seen <- list()
  model <- function(x, y) {
    seen[[length(seen) + 1]] <<- sort(x$row)
    function(x) rep(0.5, nrow(x))
  }
  curve_learning(y ~ row, data, sizes = c(0.2, 0.5, 1), model = model, ...)
  seen[order(lengths(seen))]
}

test_that("shares of a fold are nested, and keep the mix of classes", {
  data <- data.frame(row = 1:200, y = c(0, 0, 0, 1))
  rows <- training_rows(data, splits = split_holdout(0.2))
  expect_identical(lengths(rows), c(32L, 80L, 160L))
  expect_true(all(rows[[1]] %in% rows[[2]], rows[[2]] %in% rows[[3]]))
  expect_equal(vapply(rows, function(at) mean(data$y[at]), 0), rep(0.25, 3))
})

test_that("shares of a forward fold are its most recent rows", {
  data <- data.frame(row = 60:1, t = 60:1, y = sin(1:60))
  rows <- training_rows(data, splits = split_forward(t, 1, horizon = 10))
  expect_equal(rows, list(41:50, 26:50, 1:50))
})
