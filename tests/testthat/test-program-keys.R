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
