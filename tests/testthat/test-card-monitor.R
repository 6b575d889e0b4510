data <- portfolio(20000)
card <- fit_scorecard(y ~ ., data)

test_that("a planted drift is found in its column and period, and none elsewhere", {
  for (seed in 2:6) {
    later <- portfolio(c(300, 9000)[[1 + seed %% 2]], seed)
    calm <- monitor(card, later, period = opened)
    expect_false(any(calm$columns$drift, calm$periods$drift, calm$columns$reversed > 0))
  }
  later <- portfolio(9000, seed = 7)
  in_june <- later$opened >= "2024-06-01"
  later$income[in_june] <- later$income[in_june] * 0.6
  watch <- monitor(card, later, period = "opened")
  drifted <- watch$columns[watch$columns$drift, ]
  expect_identical(drifted$column, "income")
  expect_identical(drifted$period, as.Date("2024-06-01"))
  expect_identical(watch$periods$drift, 1:6 == 6)
  expect_lt(drifted$shift, -10)
  expect_output(print(watch), "drifted.*income")
  expect_draws(plot(watch))
})

test_that("the figures equal direct calculation", {
  later <- transform(portfolio(3000, seed = 2), age = pmax(age, rev(age)))
  later$y[1:500] <- NA
  later$job[1:30] <- "pilot"
  watch <- monitor(card, later)
  terms <- function(x) suppressMessages(predict(card, x, "terms"))
  shares <- function(x) prop.table(table(predict(card$recipe, x)$age))
  a <- suppressMessages(shares(later))
  e <- shares(data)
  expect_equal(watch$columns$psi[[1]], sum((a - e) * log(a / e)))
  expect_equal(watch$columns$shift, unname(colMeans(terms(later)) - colMeans(terms(data))))
  expect_equal(watch$periods$shift, sum(watch$columns$shift))
  expect_equal(watch$columns$unseen, c(0, 0, 0, 0.01))
  expect_equal(watch$columns$missing, c(0, mean(is.na(later$income)), 0, 0))
  known <- later[-(1:500), ]
  expect_equal(watch$periods$gini, 2 * metric_auc(known$y, -predict(card, known, "points")) - 1)
  expect_equal(watch$periods$actual, mean(known$y))
  expect_equal(watch$periods$expected, mean(predict(card, known)))
})

test_that("reversed bins need outcomes, and weights act as repeated rows", {
  later <- transform(portfolio(6000, seed = 2), debt = ifelse(debt < 0, debt, 1 - debt))
  expect_identical(monitor(card, later)$columns$reversed > 0, c(FALSE, FALSE, TRUE, FALSE))
  blind <- monitor(card, later[names(later) != "y"])
  expect_true(all(is.na(c(blind$periods$gini, blind$columns$reversed))))
  weights <- rep(0:2, 2000)
  expect_equal(
    monitor(card, later, opened, "quarter", weights),
    monitor(card, later[rep(1:6000, weights), ], opened, "quarter")
  )
  expect_refusal(monitor(card, transform(later, y = y + 1)), "outcome", "`y`")
  expect_refusal(monitor(card, later, period = typo), "absent", "typo")
  expect_refusal(monitor(card, later, period = noise), "limit")
})
