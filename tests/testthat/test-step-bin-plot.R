test_that("bars are shares and points are rates, and the line leaves out missing values", {
  data <- from_counts(c(1, 2, NA), c(90, 30, 20), c(10, 30, 20))
  plot <- plot(fit_recipe(y ~ x, data, bin_woe(cuts = 1)), 1)
  expect_equal(ggplot2::layer_data(plot, 1)$y, c(100, 60, 40) / 200)
  # The highest rate is drawn level with the highest bar, and both are a half.
  expect_equal(ggplot2::layer_data(plot, 3)$y, c(0.1, 0.5, 0.5))
  expect_equal(ggplot2::layer_data(plot, 2)$y, c(0.1, 0.5))
})
