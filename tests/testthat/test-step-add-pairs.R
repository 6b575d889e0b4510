test_that("ratios and interactions follow the worked examples", {
  values <- data.frame(a = c(10, 4, 0, 3, 5), b = c(4, 10, 5, 3, 0))
  expect_identical(added(values, add_ratios(method = "difference"))$a_less_b, c(0.6, -1.5, 0, 0, 1))
  wide <- as.data.frame(matrix(1:60, 2))
  expect_identical(
    ncol(added(wide, add_ratios(ranking = names(wide), method = "difference"))), 225L
  )
  people <- data.frame(
    tenure = c("<1y", NA, "1-3y", "<1y", NA), status = c(NA, NA, "married", "single", "married")
  )
  crossed <- function(...) as.character(added(people, add_interactions(...))[[1]])
  expect_identical(crossed(missing = "NA"), c(NA, NA, "1-3y + married", "<1y + single", NA))
  expect_identical(crossed()[1:2], c("<1y + (missing)", "(missing) + (missing)"))
  expect_length(
    unique(added(data.frame(a = c("x + y", "x"), b = c("z", "y + z")), add_interactions())[[1]]), 2
  )
  slopes <- predict(fit_recipe(len ~ ., ToothGrowth, add_interactions()), ToothGrowth)
  expect_equal(fitted(lm(len ~ ., slopes)), fitted(lm(len ~ supp * dose, ToothGrowth)))
  ranked <- data.frame(first = c("wt", "hp"), second = "qsec", gain = 2:1)
  expect_identical(
    added(mtcars, add_interactions(pairs = ranked))$hp_x_qsec, mtcars$hp * mtcars$qsec
  )
  expect_refusal(fit_recipe(~., as.data.frame(matrix(1, 1, 500)), add_interactions()), "limit")
})
