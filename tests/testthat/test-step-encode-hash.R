test_that("hash codes match the worked examples", {
  expect_identical(max.col(coded(encode_hash(), LETTERS[1:6])) - 1, c(1, 1, 7, 5, 2, 2))
  expect_identical(
    rowSums(predict(fit_recipe(y ~ ., t9, encode_hash()), t9, as = "matrix")), rep(2, 9)
  )
})
