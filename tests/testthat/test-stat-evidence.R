test_that("a cell that lacks a class takes its weight from the design", {
  rows <- list(is_event = c(1L, 0L, 0L, 0L, 0L), weights = c(0.1, 2, 2, 6, 6))
  expect_equal(cell_units(rows, c(1L, 1L, 1L, 2L, 2L)), rbind(c(0.1, 2), c(0.3, 6)))
  expect_equal(class_sizes(rows), c(1, 16^2 / 80))
})

test_that("Wilson's interval takes Poisson's bound at small counts", {
  expect_equal(wilson_interval(1 / 500, 500, 0.95)$low, -log(0.95) / 500)
  expect_equal(
    unname(unlist(wilson_interval(0.1, 90, 0.95))), c(prop.test(9, 90, correct = FALSE)$conf.int)
  )
})
