test_that("a level's mean is pulled towards the prior, and is the prior without rows", {
  expect_equal(shrunk_mean(c(4, 0), c(3, 0), 0.5, 2, NULL), c((3 + 2 * 0.5) / 6, 0.5))
  expect_equal(shrunk_mean(4, 4, 0, 0, sigmoid = c(2, 1)), plogis(2))
})

test_that("codes by row hold only other rows' outcomes", {
  data <- data.frame(g = rep(c("a", "b"), 4), y = c(1, 5, 2, 7, 4, 8, 9, 3))
  rule <- list(
    outcome = list(op_affine("y", 0, 1)), result = 1, shuffle = FALSE, prior = -1, strength = 0
  )
  codes <- function(scheme) row_codes(data$g, data, c(rule, scheme = scheme))
  mean_of <- function(is_used) {
    vapply(1:8, function(i) mean(data$y[data$g == data$g[[i]] & is_used(1:8, i)]), 0)
  }
  expect_equal(codes("leave_one_out"), mean_of(`!=`))
  expect_equal(codes("ordered"), replace(mean_of(`<`), 1:2, -1))
})
