withr::local_envvar(TZ = "UTC")
skip_if_not_installed("recipes")

data <- withr::with_seed(2, data.frame(
  pay = rlnorm(40), visits = rpois(40, 5), shop = letters[1:4], tier = gl(2, 20),
  is_new = c(TRUE, FALSE), day = as.Date("2024-01-01") + 1:40,
  at = as.POSIXct("2024-01-01", "UTC") + 1:40, y = rlnorm(40)
))
taken <- function(step, formula = y ~ .) fit_recipe(formula, data, step)$steps[[1]]$columns

test_that("recipes' selectors take the columns that they take in recipes", {
  info <- summary(recipes::recipe(y ~ ., data))
  own_helper <- function() recipes::all_nominal()
  selectors <- rlang::quos(
    recipes::all_numeric_predictors(), recipes::all_nominal(), recipes::all_integer(),
    recipes::all_double_predictors(), recipes::all_date(), recipes::all_datetime(),
    recipes::has_type("logical"), recipes::has_role("predictor") & !recipes::all_factor(),
    c(recipes::all_numeric(), -recipes::all_outcomes()), c(pay, own_helper())
  )
  for (selector in selectors) {
    expected <- unname(recipes::recipes_eval_select(list(selector), data, info))
    expect_identical(taken(drop_columns(!!selector)), expected)
  }
})

test_that("selectors see the columns as earlier steps leave them", {
  steps <- list(encode_dummy(tier), scale_columns(recipes::all_numeric_predictors()))
  prepared <- predict(fit_recipe(y ~ pay + tier, data, steps), data)
  expect_equal(unname(vapply(prepared, sd, 0)), c(1, 1, sd(data$y)))
})

test_that("only its role selects the outcome", {
  expect_identical(taken(scale_columns(recipes::all_numeric())), c("pay", "visits"))
  expect_identical(taken(scale_columns(recipes::all_outcomes())), "y")
  fit <- fit_recipe(y ~ pay, data, scale_columns(c(pay, recipes::has_role("outcome"))))
  expect_equal(predict(update(fit, data = data), data)$y, c(scale(data$y)))
})

test_that("a role that a step cannot take is refused", {
  expect_refusal(taken(drop_nzv(recipes::all_outcomes())), "selection", "outcome")
  expect_refusal(taken(scale_columns(pay, recipes::has_role("id"))), "selection", "role")
  expect_refusal(taken(scale_columns(recipes::all_outcomes()), ~.), "selection", "role")
})

test_that("in a database selectors go by kind, and finer ones are refused", {
  skip_if_not_installed("RSQLite")
  skip_if_not_installed("dbplyr")
  connection <- DBI::dbConnect(RSQLite::SQLite())
  withr::defer(DBI::dbDisconnect(connection))
  lazy <- dplyr::copy_to(connection, data[c("pay", "shop", "y")], "rows")
  fit <- function(step) fit_recipe(y ~ ., lazy, step)
  expect_identical(fit(scale_columns(recipes::all_numeric()))$steps[[1]]$columns, "pay")
  expect_refusal(fit(scale_columns(recipes::all_double())), "selection", "all_double")
})
