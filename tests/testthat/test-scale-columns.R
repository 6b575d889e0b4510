scaled <- function(x) {
  data <- data.frame(x = x)
  predict(fit_recipe(~x, data, scale_columns()), data)$x
}

test_that("scaling equals scale(), and edges stay sane", {
  expect_equal(scaled(airquality$Ozone), c(scale(airquality$Ozone)))
  expect_identical(scaled(rep(0.1, 5000)), rep(0, 5000))
  expect_identical(scaled(c(1, 2, 3, Inf)), c(-1, 0, 1, Inf))
  expect_refusal(scaled(c(1, 1e300)), "limit", "`x`")
})
