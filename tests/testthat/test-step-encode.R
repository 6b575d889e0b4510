test_that("combined columns count each pair of levels, with gaps and separators among them", {
  data <- data.frame(
    a = c("x, y", "x", "x", NA, NA, "x", "NA"), b = c("z", "y, z", "y, z", "z", "z", NA, "z")
  )
  rec <- fit_recipe(~., data, encode_frequency(method = "count", combine = TRUE))
  expect_identical(predict(rec, data), data.frame(a_b = c(1, 2, 2, 2, 2, 1, 1)))
  table <- tidy(rec, 1)
  expect_identical(table$n[match(c("(missing), z", "x, (missing)"), table$level)], c(2, 1))
})

test_that("a factor's levels are numbered in their own order, and missing comes last", {
  data <- data.frame(x = factor(c("low", "top", NA, "mid"), c("top", "unused", "mid", "low")))
  expect_identical(predict(fit_recipe(~x, data, encode_ordinal()), data)$x, c(3, 1, 4, 2))
})
