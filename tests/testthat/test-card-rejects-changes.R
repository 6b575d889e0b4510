test_that("the tables of what changed agree with the two cards' predictions", {
  data <- portfolio(2000, seed = 6)
  data$y[data$age < 28] <- NA
  is_reject <- is.na(data$y)
  card <- fit_scorecard(y ~ age + job, data)
  x <- infer_rejects(card, data, odds_ratio = 3, cutoffs = c(510, 530))
  risk <- predict(x$card, data)
  expect_equal(x$rates$after, c(mean(risk[!is_reject]), mean(risk[is_reject]), mean(risk)))
  assumed <- plogis(qlogis(predict(card, data[is_reject, ])) + log(3))
  expect_equal(x$rates$assumed[[2]], mean(assumed))
  expect_identical(is.na(x$rates$observed), c(FALSE, TRUE, TRUE))
  approved <- outer(predict(x$card, data, "points"), c(530, 510), ">=")
  expect_equal(tidy(x, "approvals")$approval_after, colMeans(approved))
  expect_equal(x$approvals$bad_rate_after, colSums(approved * risk) / colSums(approved))
  drivers <- tidy(x)[tidy(x)$bin == "driver", ]
  expect_equal(drivers$rejected, mean(is_reject[data$job == "driver"]))
  expect_equal(tidy(x)$change, tidy(x$card)$points - tidy(card)$points)
  expect_output(print(x), "3 times the odds.*moved most")
})
