test_that("a heavy value beyond the training range is a new code, and stray ones are not", {
  card <- fit_scorecard(y ~ age + income + debt, portfolio(4000))
  later <- portfolio(3000, seed = 2)
  later$income[1:100] <- 1e6 + 1:100
  later$age[2951:3000] <- 999
  watch <- tidy(monitor(card, later, opened, "quarter"))
  expect_identical(watch$new_values, c(rep(NA, 3), "999", NA, NA))
  expect_equal(watch$unseen, c(0, 0, 0, 50 / sum(later$opened >= "2024-04-01"), 0, 0))
})

test_that("a card for a share is watched in its own units", {
  card <- fit_scorecard(y ~ age, losses(3000, 1))
  later <- losses(6000, 2)
  in_june <- later$opened >= "2024-06-01"
  later$y[in_june] <- 1 - later$y[in_june]
  watch <- monitor(card, later, opened)
  expect_identical(watch$periods$miscalibrated, 1:6 == 6)
  expect_identical(watch$columns$reversed > 0, 1:6 == 6)
  expect_equal(watch$periods$actual[[6]], mean(later$y[in_june]))
  expect_equal(watch$periods$expected[[6]], mean(predict(card, later[in_june, ])))
})
