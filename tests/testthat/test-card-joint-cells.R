# `place` puts the long table where it is fitted.
expect_whole_fit <- function(place) {
  withr::local_seed(1)
  n <- 100000
  data <- data.frame(
    a = sample(5, n, TRUE), g = sample(c("u", "v", "rare"), n, TRUE, c(500, 500, 3))
  )
  data$y <- rbinom(n, 1, plogis(data$a / 2 - 4 + (data$g == "v") + 3 * (data$g == "rare")))
  data$y[1:500] <- NA
  cells <- expand.grid(a = 1:5, g = c("u", "v", "rare"), stringsAsFactors = FALSE)
  counts <- stats::aggregate(list(w = rep(1, n)), data, sum)
  step <- bin_woe(min_share = 0)
  whole <- predict(fit_scorecard(y ~ a + g, counts, step, weights = w, method = "joint"), cells)
  from_sample <- function(data) {
    predict(fit_scorecard(y ~ a + g, data, step, method = "joint"), cells)
  }
  expect_lt(max(abs(qlogis(from_sample(place(data))) - qlogis(whole))), 0.03)
}

test_that("a sample and its corrections give the whole table's fit", expect_whole_fit(identity))

for_each_dialect("a sample and its corrections give the whole table's fit", function(dialect) {
  expect_whole_fit(function(data) as_lazy(data, dialect))
})
