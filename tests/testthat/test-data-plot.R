v <- data.frame(x = c(1, 2, 3, 4, 10))

test_that("every picture draws", {
  data <- portfolio(700)
  for (type in c("distribution", "levels", "qq", "missing", "correlation")) {
    expect_draws(plot_data(data, type))
  }
  expect_draws(plot_data(data, "missing", period = opened))
  expect_equal(plot_data(v, "qq")$data$normal[4:5], c(0.485653, 1.128998), tolerance = 1e-6)
})
