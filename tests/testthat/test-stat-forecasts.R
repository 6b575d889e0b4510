test_that("the Diebold-Mariano test follows the worked example", {
  truth <- c(9.5, 11.2, 12.1, 16.5, 18.1)
  first <- c(10.1, 11.1, 15.3, 16.2, 18.9)
  second <- c(10.3, 11.9, 15.5, 16.8, 18.7)
  result <- function(...) {
    unlist(test_forecasts(truth, first, second, ...)[c("statistic", "p_value")])
  }
  expect_near(result("percentage"), c(-1.4548887520458251, .21939120174583787), 1e-12)
  expect_near(result("percentage", 2), c(-.913322, .412744))
  expect_near(c(result(), result(horizon = 2)), c(-1.322672, .256497, -1.031241, .360697))
  expect_near(result("absolute"), c(-1.206045, .294256))
  expect_identical(test_forecasts(truth, first, first)$p_value, 1)
  expect_identical(
    test_forecasts(double(8), rep(c(1, 3), 4), double(8), horizon = 2)$variance, "Bartlett"
  )
})
