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

test_that("the cross-validated AUC equals one from ranks, with ties and gaps", {
  withr::local_seed(1)
  data <- data.frame(
    y = rbinom(300, 1, 0.4), fold = sample(3, 300, TRUE), level = sample(letters[1:5], 300, TRUE)
  )
  data$number <- replace(round(rnorm(300) - 0.3 * data$y, 1), 1:40, NA)
  by_trend <- function(learned, own) {
    middle <- quantile(learned$number, 0.5, type = 1, na.rm = TRUE)
    filled <- function(x) replace(x, is.na(x), middle)
    filled(own$number) * sign(cor(filled(learned$number), learned$y))
  }
  by_rate <- function(learned, own) {
    rates <- tapply(learned$y, learned$level, function(y) {
      (sum(y) + mean(learned$y)) / (length(y) + 1)
    })
    rates[own$level]
  }
  expected <- vapply(list(by_rate, by_trend), function(score_with) {
    folds <- vapply(1:3, function(k) {
      own <- data[data$fold == k, ]
      ranks <- rank(score_with(data[data$fold != k, ], own))
      n <- table(own$y)
      excess <- diff(tapply(ranks, own$y, mean)) / sum(n)
      c(excess, sum(1 / n) * mean((ranks - mean(ranks))^2) / sum(n)^2)
    }, c(0, 0))
    z <- sum(folds[1, ]) / sqrt(2 * sum(folds[2, ]))
    c(0.5 + mean(folds[1, ]), pnorm(-z, log.p = TRUE))
  }, c(0, 0))
  found <- step_table(data, drop_unrelated(method = "auc", folds = fold))
  expect_near(found$score, expected[1, ])
  expect_near(found$log_p, expected[2, ])
})

test_that("a column's test is the same in a wide table as in a narrow one", {
  withr::local_seed(1)
  data <- data.frame(y = 0:1, fold = rep(1:2, each = 20), matrix(rnorm(40 * 1003), 40))
  tests <- function(data) step_table(data, drop_unrelated(folds = fold))[c("score", "log_p")]
  at <- c(1, 500, 501, 1003)
  expect_identical(as.list(tests(data)[at, ]), as.list(tests(data[c(1:2, at + 2)])))
})
