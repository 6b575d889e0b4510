for_each_dialect("a scorecard fits and scores in the database", function(dialect) {
  data <- transform(portfolio(3000)[-1], fold = 1:3, id = 1:3000)
  lazy <- as_lazy(data, dialect)
  fit <- function(data) fit_scorecard(y ~ . - id, data, drop_weak(folds = fold), stepwise = TRUE)
  card <- fit(lazy)
  expect_equal(
    card[c("table", "coefficients", "scores")], fit(data)[c("table", "coefficients", "scores")]
  )
  expect_same_rows(
    dplyr::collect(predict(card, lazy, "points", keep = "id")),
    data.frame(id = data$id, score = predict(card, data, "points"))
  )
  expect_setequal(names(coef(fit_scorecard(y ~ age + job, lazy)))[-1], c("age", "job"))
})
