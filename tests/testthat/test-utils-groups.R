test_that("statistics by group equal tapply()'s, for rows in any order", {
  x <- c(sin(1:29), NA)
  groups <- (1:30 * 7L) %% 3L + 1L
  for (statistic in c("sum", "mean", "median", "min", "sd")) {
    expected <- as.vector(tapply(x, groups, statistic, na.rm = TRUE))
    expect_equal(describe_groups(x, groups, 3L, statistic), expected)
  }
  expected <- as.vector(tapply(rep(x, 1:30), rep(groups, 1:30), mean, na.rm = TRUE))
  expect_equal(describe_groups(x, groups, 3L, "mean", weights = 1:30), expected)
})

test_that("copies of a row are found exactly, in columns of any type", {
  expect_identical(first_copies(list(c(0.3, 0.1 + 0.2, NA, NaN, 0.3)), 5), c(1L, 2L, 3L, 3L, 1L))
  expect_identical(first_copies(list(cbind(1, c(1, 2, 1))), 3), c(1L, 2L, 1L))
  expect_identical(first_copies(as_columns(keyed_sales(), "shop"), 60), rep(1:2, 30))
})

test_that("copies are found whichever column tells rows apart", {
  withr::local_seed(1)
  columns <- list(
    rep("same", 400), sample(c(1:9, NA), 400, TRUE), factor(sample(c("a", "b", NA), 400, TRUE)),
    sample(c(0.5, -1, Inf, NA), 400, TRUE), as.Date("2024-01-01") + sample(3, 400, TRUE)
  )
  for (some in list(1, 1:2, 1:5, 5:1)) {
    pasted <- do.call(paste, columns[some])
    expect_identical(first_copies(columns[some], 400), match(pasted, pasted))
  }
  expect_identical(first_copies(list(integer()), 0), integer())
})

test_that("copies are found among many rows, in text of any encoding, and in lists", {
  withr::local_seed(1)
  columns <- list(
    sample(2, 90000, TRUE), sprintf("id %d", sample(60000, 90000, TRUE)), runif(90000) < 0.5
  )
  pasted <- do.call(paste, columns)
  expect_identical(first_copies(columns, 90000), match(pasted, pasted))
  text <- c("caf\u00e9", "NA", iconv("caf\u00e9", "UTF-8", "latin1"), NA)
  expect_identical(first_copies(list(text), 4), c(1L, 2L, 1L, 4L))
  expect_identical(first_copies(list(list(1:2, "a", 1:2)), 3), c(1L, 2L, 1L))
})
