test_that("a shift restores the event rate after undersampling", {
  data <- portfolio(40000)
  balanced <- sample_rows(data, c(`0` = 4000, `1` = 4000), by = y)
  card <- fit_scorecard(y ~ age + debt + job, balanced)
  shifted <- shift_event_rate(card, to = mean(data$y))
  expect_near(mean(predict(shifted, data)), mean(data$y), 0.005)
  expect_equal(predict(shifted, data), shift_event_rate(predict(card, data), 0.5, mean(data$y)))
  expect_equal(predict(shift_event_rate(shifted, to = 0.5), data), predict(card, data))
  expect_equal(
    shift_event_rate(cbind(a = .5, b = .5), c(1, 1), c(b = 1, a = 3)), cbind(a = .75, b = .25)
  )
})
