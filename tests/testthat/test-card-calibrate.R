calibrated_card <- function(data = portfolio(3000)) {
  card <- fit_scorecard(y ~ age + score, transform(data, score = debt)[1:2000, ])
  later <- transform(data, score = debt, id = seq_along(y))[-(1:2000), -1]
  calibrator <- fit_calibrator(later$y, predict(card, later), "isotonic")
  list(plain = card, card = attach_calibrator(card, calibrator), fit = calibrator, rows = later)
}

test_that("a card's probabilities pass through its calibrator, until it is refitted", {
  x <- calibrated_card()
  expect_identical(predict(x$card, x$rows), predict(x$fit, predict(x$plain, x$rows)))
  expect_identical(predict(x$card, x$rows, "points"), predict(x$plain, x$rows, "points"))
  expect_equal(monitor(x$card, x$rows)$periods$expected, mean(x$rows$y))
  expect_output(print(x$card), "isotonic")
  path <- withr::local_tempfile()
  write_recipe(x$card, path)
  expect_identical(read_recipe(path), x$card)
  expect_message(refit <- update(x$card, x$rows), class = "prepline_message_calibrator")
  expect_identical(refit, update(x$plain, x$rows))
  on_points <- fit_calibrator(x$rows$y, predict(x$plain, x$rows, "points"))
  expect_refusal(attach_calibrator(x$plain, on_points), "argument", "probabilities")
  backwards <- fit_calibrator(x$rows$y == 0, predict(x$plain, x$rows))
  expect_refusal(attach_calibrator(x$plain, backwards), "argument", "reverse")
  expect_refusal(attach_calibrator(x$card, x$fit), "argument", "already")
})

for_each_dialect("a calibrated card gives in SQL what it gives in R", function(dialect) {
  x <- calibrated_card()
  result <- run_sql(as_sql(x$card, upload(x$rows, dialect), dialect, keep = "id"), dialect)
  expect_equal(result$probability[order(result$id)], predict(x$card, x$rows))
})
