test_that("row statistics equal base R's", {
  withr::local_seed(1)
  x <- matrix(sample(c(-2:3, NA, NA), 400, TRUE), 100)
  x[1, ] <- NA
  of <- list(mean = mean, median = median, sd = sd, min = min, max = max, range = function(x) {
    diff(range(x))
  })
  for (name in names(of)) {
    expected <- apply(x, 1, function(x) if (all(is.na(x))) NA else of[[name]](na.omit(x)))
    expect_equal(added(data.frame(x), add_row_stats(statistics = name))[[1]], expected)
  }
  counts <- added(
    data.frame(x), add_row_stats(statistics = c("sum", "missing", "zeros", "positive"))
  )
  expect_equal(
    unname(as.list(counts)), lapply(list(x, is.na(x), x == 0, x > 0), rowSums, na.rm = TRUE)
  )
})
