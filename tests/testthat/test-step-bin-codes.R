withr::local_options(prepline.quiet = TRUE)

planted <- list(late = c(-9, -8), lines = -9, months = c(999, 99999))

codes_in <- function(data, ...) special_values(step_table(data, bin_woe(...)))

test_that("found codes get the bins that declared ones do, for any outcome", {
  data <- coded_table()
  found <- step_table(data, bin_woe())
  expect_identical(special_values(found), planted)
  found <- found[which(found$lower == found$upper), ]
  expect_identical(unique(found$flag), "taken for a code")
  declared <- step_table(data, bin_woe(special = planted))
  expect_equal(found$woe, declared$woe[which(declared$lower == declared$upper)])
  expect_identical(codes_in(data, special = list(late = -8)), planted)
  expect_identical(codes_in(transform(data, y = y + months %% 1)), planted)
  classes <- transform(data, y = letters[1 + y * (1 + lines %% 2)])
  expect_identical(lapply(codes_in(classes), unique), planted)
  expect_length(codes_in(data, find_codes = FALSE), 0)
  expect_length(codes_in(data[c("lines", "y")]), 0)
  expect_refusal(bin_woe(find_codes = NA), "argument", "find_codes")
})

test_that("zeros, ends of counts, caps and noise are no codes", {
  withr::local_seed(3)
  n <- 4000
  count <- rpois(n, 1.5)
  y <- rbinom(n, 1, plogis(-3 + 0.9 * count))
  plain <- data.frame(
    y, count, from_one = count + 1, through_zero = count - 1, further = count - 2,
    capped = pmin(count, 3), balance = ifelse(count == 0, 0, rlnorm(n, 8)),
    top = pmin(rlnorm(n, count), 20), term = c(12, 24, 36, 60)[pmin(count, 3) + 1],
    ratio = ifelse(count > 3, Inf, runif(n))
  )
  expect_length(codes_in(plain), 0)
  noise <- matrix(ifelse(runif(n * 20) < 0.05, -9, rpois(n * 20, 2)), n)
  expect_length(codes_in(data.frame(y, noise)), 0)
})

test_that("codes are found beside a count, beside a rarer code, and when most rows have them", {
  withr::local_seed(4)
  y <- rbinom(4000, 1, 0.2)
  coded <- function(x, code, share = 0.03) ifelse(runif(4000) < share * (1 + 3 * y), code, x)
  data <- data.frame(
    y, count = coded(rpois(4000, 1 + y), -1), score = coded(runif(4000, 300, 850), 0),
    days = coded(999, sample(30, 4000, TRUE)), amount = coded(rlnorm(4000), -7)
  )
  data$amount[1:5] <- -6
  expect_identical(codes_in(data), list(amount = -7, count = -1, days = 999, score = 0))
})

test_that("screening sees a column whose only signal is a code", {
  withr::local_seed(5)
  x <- ifelse(runif(6000) < 0.006, -9, runif(6000))
  data <- data.frame(x, y = rbinom(6000, 1, ifelse(x < 0, 0.6, 0.1)), noise = rnorm(6000))
  screened <- function(...) step_table(data, drop_weak(binning = bin_woe(min_share = 0.1, ...)))
  expect_identical(screened()$dropped, c(FALSE, TRUE))
  expect_identical(screened(find_codes = FALSE)$dropped, c(TRUE, TRUE))
})

test_that("looking for codes leaves other columns' candidate cuts alone", {
  data <- portfolio(2020)[c("y", "age", "income", "noise")]
  for (candidates in c(3, 100, 300)) {
    bins <- function(...) {
      step_table(data, bin_woe(candidates = candidates, max_bins = 999, min_share = 0, penalty = 0,
        shape = "free", ...
      ))
    }
    expect_identical(bins(), bins(find_codes = FALSE))
  }
})

test_that("a recipe says once what it found", {
  withr::local_options(prepline.quiet = FALSE)
  messages <- capture_messages(fit_recipe(y ~ ., coded_table(), bin_woe()))
  expect_length(messages, 1)
  expect_match(messages, "-9 in 2 columns, -8 in late")
  expect_silent(fit_recipe(y ~ ., coded_table(), bin_woe(special = planted)))
})

test_that("a code's name is in its label, unless the name is a column's", {
  data <- transform(coded_table(), job = c("a", "b", "NF", "c"))
  bins <- function(column, special) {
    levels(predict(fit_recipe(y ~ ., data, bin_woe(special = special, output = "label")), data)[[
      column
    ]])
  }
  expect_identical(utils::tail(bins("late", c(0, "no file" = -9)), 3), c("no file (-9)", "-8", "0"))
  expect_true("no file (NF)" %in% bins("job", c("no file" = "NF")))
  by_column <- list(late = c("no file" = -9), lines = c(late = -9))
  expect_true("no file (-9)" %in% bins("late", by_column))
  expect_true("late (-9)" %in% bins("lines", by_column))
  expect_true("-9" %in% bins("lines", c(late = -9)))
})

test_that("a database finds the same codes", {
  skip_if_not_installed("dbplyr")
  data <- coded_table(2000)
  con <- withr::local_db_connection(connect_sqlite())
  DBI::dbWriteTable(con, "loans", data)
  expect_equal(step_table(dplyr::tbl(con, "loans"), bin_woe()), step_table(data, bin_woe()))
})

test_that("a level's target code is no special value, however far it lies", {
  withr::local_seed(1)
  data <- data.frame(shop = sample(letters, 20000, TRUE), fold = 1:2)
  data$y <- rbinom(20000, 1, ifelse(data$shop == "a", 0.8, 0.1))
  expect_no_message(fit_scorecard(y ~ shop, data, encode_target(folds = "fold")))
})
