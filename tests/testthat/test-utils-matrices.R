test_that("a matrix becomes the table that as.data.frame() gives", {
  x <- matrix(1:6, 3)
  expect_identical(matrix_table(x), as.data.frame(x))
  expect_refusal(check_dense_size(100000L, 100000L), "limit", "sparse")
})

test_that("scores by class lose tidymodels' prefix, and must be numbers", {
  expect_identical(score_matrix(data.frame(.pred_a = 1L, b = 0L), "x"), cbind(a = 1, b = 0))
  expect_refusal(score_matrix(data.frame(a = 1, b = "0"), "x"), "argument")
})
