test_that("rows are normalised as in the worked examples", {
  rows <- rbind(c(45, 30), c(12, -340), c(0, 0), c(NA, 2))
  normalised <- function(norm) {
    unname(
      predict(fit_recipe(~., rows, normalize_rows(norm = norm)), rows)
    )
  }
  expect_equal(normalised("l2")[1:2, ], rows[1:2, ] / sqrt(rowSums(rows[1:2, ]^2)))
  expect_equal(normalised("l1")[c(1, 3, 4), ], rbind(c(0.6, 0.4), 0, c(NA, 1)))
  expect_equal(normalised("max")[2, ], c(12 / 340, -1))
})
