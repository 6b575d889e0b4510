test_that("binary codes match the worked example", {
  bits <- coded(encode_binary(), LETTERS[1:7], data.frame(x = LETTERS[1:6], y = 0))
  expect_equal(c(bits %*% c(4, 2, 1)), c(1:6, 0))
})
