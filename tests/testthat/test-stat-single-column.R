test_that("single-column tests equal base R's", {
  data <- mixed_table()
  score <- function(formula, method) {
    unlist(step_table(data, drop_unrelated(method = method), formula)[4:5])
  }
  for (pair in list(
    c(y ~ amount, amount ~ y), c(total ~ amount, total ~ amount), c(total ~ grade, total ~ grade),
    c(region ~ score, score ~ region)
  )) {
    expected <- anova(lm(pair[[2]], data))[1, 4:5]
    expect_near(score(pair[[1]], "f"), c(expected[[1]], log(expected[[2]])))
  }
  counts <- table(addNA(data$owner), data$y)
  test <- suppressWarnings(chisq.test(counts))
  expect_near(score(y ~ owner, "chi_square"), c(test$statistic[[1]], log(test$p.value)))
  deciles <- lapply(data[c("score", "total")], function(x) {
    cut(x, quantile(x, 0:10 / 10), include.lowest = TRUE)
  })
  entropy <- function(...) -sum(prop.table(table(...)) * log(prop.table(table(...))), na.rm = TRUE)
  expected <- entropy(deciles$score) + entropy(deciles$total) - entropy(deciles)
  expect_near(score(total ~ score, "mutual_information")[[1]], expected)
})
