test_that("a card is saved only if the table that people read is the one that scores", {
  card <- fit_scorecard(y ~ age + job, portfolio(1500))
  path <- withr::local_tempfile()
  write_recipe(card, path)
  expect_identical(tidy(read_recipe(path)), tidy(card))
  for (field in c("points", "adjusted_woe")) {
    changed <- card
    changed$table[[field]][[2]] <- changed$table[[field]][[2]] + 1
    expect_refusal(write_recipe(changed, path), "damaged", "does not match")
  }
})

test_that("columns named like a card's own outputs score as they do under other names", {
  data <- portfolio(1500)[c("age", "debt", "y")]
  renamed <- stats::setNames(data, c("score", "probability", "y"))
  cards <- list(fit_scorecard(y ~ ., data), fit_scorecard(y ~ ., renamed))
  for (type in c("points", "prob")) {
    expect_identical(predict(cards[[2]], renamed, type), predict(cards[[1]], data, type))
  }
})
