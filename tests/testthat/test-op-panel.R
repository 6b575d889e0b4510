test_that("rows are ordered by series and position, also after the keys change", {
  cache <- new.env()
  positions <- c(3, 1, 2, 5, 4, 0)
  for (key in list(c("a", "b", "a", "b", "a", "b"), c("a", "a", "a", "b", "b", "b"))) {
    expect_identical(panel_index(list(key), positions, cache)$order + 1L, order(key, positions))
  }
})

test_that("a repeated or missing time is refused", {
  index <- function(times) checked_index(panel_index(list(), times, new.env()), "day")
  expect_refusal(index(c(1, 2, 2)), "time", "same `day`")
  expect_refusal(index(c(1, NA, 2)), "time", "missing")
})
