test_that("any outcome, or none, gives a report", {
  skip_on_cran()
  headings <- function(...) texts(read_report(...), "//h2")
  logged <- fit_recipe(Ozone ~ ., airquality, transform_power(Ozone, method = "log"), bin_woe(Wind))
  expect_true("Performance" %in% headings(logged, airquality))
  expect_true(
    "Performance" %in% headings(fit_recipe(Species ~ ., iris, bin_woe(1:2)), split_data(iris))
  )
  expect_identical(
    headings(fit_recipe(~., iris, drop_nzv()), iris), c("Overview", "Data", "Steps", "Stability")
  )
  expect_identical(headings(fit_recipe(~., iris)), "Overview")
  expect_refusal(write_report(logged, tempfile(), list(airquality)), "argument", "name")
  expect_refusal(write_report(logged, tempfile(), airquality[-3]), "absent", "Wind")
})
