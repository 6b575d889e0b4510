test_that("the points are each bin's means, and the bars stand under the curve's square", {
  plot <- plot(on_worked(curve_calibration, bins = 5))
  drawn <- function(geom) {
    ggplot2::layer_data(plot, Position(function(layer) inherits(layer$geom, geom), plot$layers))
  }
  bin <- cut(worked$score, 0:5 / 5)
  expect_equal(drawn("GeomPoint")$x, as.vector(tapply(worked$score, bin, mean)))
  expect_equal(drawn("GeomPoint")$y, as.vector(tapply(worked$truth, bin, mean)))
  expect_lt(max(drawn("GeomRect")$ymax), 0)
})
