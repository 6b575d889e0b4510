sales <- data.frame(day = c(1:6, 9:12), x = c(3, 1, NA, 4, 1, 5, 9, 2, 6, 5), id = 1:10)
rec <- fit_recipe(~x, sales, add_rolling(x, time = day, window = 3, statistics = "max"))
expected <- vapply(sales$day, function(day) {
  earlier <- stats::na.omit(sales$x[sales$day %in% (day - 1:3)])
  if (length(earlier) > 0) max(earlier) else NA
}, 0)

test_that("a window spans periods, not rows", {
  expect_identical(predict(rec, sales)[[2]], expected)
})

for_each_dialect("a window spans periods, not rows", function(dialect) {
  result <- dplyr::collect(apply_to(rec, as_lazy(sales, dialect), keep = "id"))
  expect_equal(result[[2]][order(result$id)], expected)
})

test_that("a damaged window or history is refused", {
  short <- rec
  short$program$steps[[1]]$data$positions <- 1
  expect_refusal(checked_fit(short), "damaged", "positions")
  rec$program$ops[[which(is_window(rec$program$ops))]]$lag <- -1
  expect_refusal(checked_fit(rec), "damaged", "lag")
})
