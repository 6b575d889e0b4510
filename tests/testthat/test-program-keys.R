index_of <- function(data) shop_recipe(data)$program$fingerprint$index

test_that("a key is a few steady columns and one measurement", {
  index <- index_of(cbind(noise_table(), id = 1:1200))
  expect_identical(index$witness, "amount")
  expect_true("shop" %in% index$anchor)
  expect_false("id" %in% index$anchor)
})

test_that("the stated chance of a match is close to the share of fresh rows that have one", {
  columns <- c("y", "shop", "age")
  data <- noise_table()[columns]
  fresh <- noise_table(20000, seed = 2)
  share <- mean(paste(fresh$shop, fresh$age) %in% paste(data$shop, data$age))
  expect_equal(index_of(data)$chance / share, 1, tolerance = 0.3)
})

test_that("columns that do not tell rows apart give no keys", {
  expect_null(index_of(noise_table()[c("y", "shop")]))
})

test_that("the keys of rows are sorted as order() sorts them, on any number of threads", {
  withr::local_seed(1)
  ends <- c(-1L, 1L) * .Machine$integer.max
  for (size in c(0, 1, 50, 2e5)) {
    keys <- list(
      anchors = sample(c(ends, -300:300), size, TRUE), witnesses = sample(c(ends, -9:9), size, TRUE)
    )
    rows <- order(keys$anchors, keys$witnesses)
    expected <- c(lapply(keys, `[`, rows), list(rows = rows))
    for (threads in 1:2) expect_identical(sort_keys_cpp(keys, threads), expected)
  }
})
