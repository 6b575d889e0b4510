data <- noise_table()
rec <- shop_recipe(data)
folded <- shop_codes(rec, data, training = TRUE)
rows <- shuffled_rows(1200)

test_that("training rows keep their out-of-fold codes in any order, number and company", {
  expect_lt(metric_auc(data$y, folded), 0.55)
  for (taken in list(rows, rows[1:30], 7, c(rows, rows[1:500]))) {
    expect_identical(shop_codes(rec, data[taken, ]), folded[taken])
    expect_identical(shop_codes(rec, data[taken, -1], training = TRUE), folded[taken])
  }
  fresh <- noise_table(seed = 2)
  mixed <- shuffled_rows(2400)
  expected <- c(folded, shop_codes(rec, fresh, training = FALSE))[mixed]
  expect_identical(shop_codes(rec, rbind(data, fresh)[mixed, ]), expected)
  expect_message(predict(rec, rbind(data, fresh)), "1,200 of these are training rows")
})

test_that("they are known after a trip through a file", {
  path <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(data[rows, ], path, row.names = FALSE)
  expect_identical(shop_codes(rec, utils::read.csv(path, stringsAsFactors = TRUE)), folded[rows])
})

test_that("they are known when their numbers are rounded", {
  x <- data$amount
  amounts <- c(lapply(c(1, 2, 5, 6), round, x = x), lapply(c(4, 7, 8), signif, x = x))
  for (rounded in amounts) {
    changed <- transform(data, amount = rounded, y = NULL)[rows, ]
    expect_gt(mean(shop_codes(rec, changed) == folded[rows]), 0.98)
  }
})

test_that("rounding is measured by the digits that numbers usually have", {
  reach <- rounding_reach(c(1.25, 3.57, 0.07, pi))
  expect_equal(reach, c(0.005, 0.005, 0.005, 5e-7 * pi), tolerance = 1e-5)
})

test_that("they are found inside a table that is long enough to be sampled first", {
  long <- noise_table(90000, seed = 2)
  expect_identical(shop_codes(rec, long), shop_codes(rec, long, training = FALSE))
  at <- shuffled_rows(90000)[1:1200]
  long[at, ] <- data
  expect_identical(shop_codes(rec, long)[at], folded)
})
