test_that("a check names the argument, what it must be and what it was", {
  size <- 2.5
  expect_refusal(check_number(size, 1, 9, whole = TRUE), "argument", "`size`.*whole.*1 to 9.*2.5")
  for (x in list(NA_real_, Inf, "1", 1:2, NULL)) expect_refusal(check_number(x), "argument")
  expect_no_error(check_number(Inf, min = 0, infinite = TRUE))
  expect_refusal(check_choices(c("a", "a"), "a"), "argument", "distinct")
  expect_identical(expect_refusal(check_has_columns("a", 1:2, "x"), "absent")$column, c("1", "2"))
})

test_that("absurd sizes are refused with the limit, and real ones are not", {
  nested <- function(name, times, ...) {
    Reduce(function(x, i) rlang::call2(name, x, ...), 1:times, quote(speed))
  }
  many <- seq_len(2e5)
  calls <- rlang::exprs(
    add_lags(x, time = t, lags = many), add_fourier(t, 3000:4000, 1000), bin_woe(special = many),
    add_rolling(x, time = t, window = 1:999, statistics = "quantile", probs = 1:999 / 1000),
    bin_numeric(cuts = many), add_calendar(holidays = as.Date("2020-01-01") + many),
    cross_validate(dist ~ speed, cars, splits = split_folds(20, repeats = 1000)),
    fit_recipe(~., cars, Reduce(function(x, i) list(x), 1:3000, scale_columns())),
    fit_recipe(~., cars, add_columns(a = speed %in% many))
  )
  for (call in calls) expect_refusal(eval(call), "limit", "limit of")
  codes <- list(nested("+", 3000, 1), nested("(", 3000), nested("f", 3000), nested("%%", 20, 2))
  for (code in codes) {
    expect_refusal(add_columns(a = !!code), "limit", "limit of")
  }
  # Older versions of R run out of stack before the limit.
  depth <- if (getRversion() >= "4.5") 100 else 50
  rec <- fit_recipe(~., cars, add_columns(a = !!nested("+", 500, 1), b = !!nested("-", depth, 1)))
  path <- withr::local_tempfile()
  write_recipe(rec, path)
  expect_equal(
    predict(read_recipe(path), cars)[c("a", "b")],
    with(cars, data.frame(a = speed + 500, b = speed - depth))
  )
})
