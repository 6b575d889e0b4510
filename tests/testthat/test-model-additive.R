additive_fit <- function(formula, data, ..., weights = NULL) {
  model <- function(x, y, weights = NULL) model_additive(x, y, weights, ...)
  fit_model(formula, data, model = model, weights = !!weights)
}

bent_rows <- function(n, seed = 11) {
  withr::local_seed(seed)
  data <- data.frame(
    a = runif(n, -3, 3), b = rlnorm(n), g = sample(letters, n, TRUE), noise = rnorm(n)
  )
  data$link <- sin(data$a) + log(data$b) / 2 + (data$g < "h") - 0.3
  data
}

test_that("each family finds the true mean on fresh rows", {
  train <- bent_rows(4000)
  test <- bent_rows(1000, 2)
  withr::local_seed(3)
  gap <- function(y, to_link, ...) {
    fit <- additive_fit(y ~ . - link, cbind(train, y), ...)
    sqrt(mean((to_link(predict(fit, test)) - test$link)^2))
  }
  expect_lt(gap(train$link + rnorm(4000, sd = 0.5), identity), 0.09)
  expect_lt(gap(rbinom(4000, 1, plogis(train$link)), qlogis), 0.27)
  expect_lt(gap(rpois(4000, exp(train$link)), log, family = "poisson"), 0.14)
  expect_lt(gap(rbinom(4000, 20, plogis(train$link)) / 20, qlogis, family = "share"), 0.09)
})

test_that("several classes get probabilities that add up, close to the true ones", {
  data <- bent_rows(3000)
  odds <- exp(cbind(u = 0, v = data$link, w = -data$a / 2))
  truth <- odds / rowSums(odds)
  data$y <- withr::with_seed(1, apply(truth, 1, function(p) sample(names(p), 1, prob = p)))
  fit <- additive_fit(y ~ . - link, data)
  expect_equal(rowSums(predict(fit, data)), rep(1, 3000))
  expect_lt(mean(abs(predict(fit, data) - truth)), 0.04)
  expect_setequal(tidy(fit)$class, c("u", "v", "w"))
})

test_that("a prediction is proportional to the exposure", {
  withr::local_seed(1)
  data <- data.frame(x = rnorm(3000), years = runif(3000, 0.1, 3))
  data$y <- rpois(3000, data$years * exp(data$x / 2))
  fit <- additive_fit(y ~ ., data, family = "poisson", exposure = "years")
  expect_equal(predict(fit, transform(data, years = 2 * years)), 2 * predict(fit, data))
  expect_equal(sum(predict(fit, data)), sum(data$y), tolerance = 2e-3)
  data$years[[5]] <- 0
  expect_refusal(
    additive_fit(y ~ ., data, family = "poisson", exposure = "years"), "argument", "years"
  )
})

test_that("a monotone rule holds at every value, whatever the other columns are", {
  data <- bent_rows(2000)
  data$grade <- cut(data$noise, 5, ordered_result = TRUE)
  data$y <- data$link + data$a * log(data$b) + withr::with_seed(1, rnorm(2000))
  fit <- additive_fit(y ~ a + b + grade, data, monotone = c(a = "increasing", grade = "decreasing"))
  for (row in c(1, 50, 99)) {
    along <- function(...) diff(predict(fit, do.call(transform, list(data[rep(row, 500), ], ...))))
    expect_gte(min(along(a = seq(-20, 20, length.out = 500))), 0)
    expect_lte(max(along(grade = rep(sort(unique(data$grade)), each = 100))), 0)
  }
  expect_gt(tidy(fit)$effect[tidy(fit)$term == "a"], 0.4)
  expect_refusal(additive_fit(y ~ g, data, monotone = c(g = "increasing")), "type", "g")
  expect_refusal(additive_fit(y ~ a, data, monotone = c(a = "up")), "argument", "monotone")
})

test_that("frequencies are repeated rows, and sampling weights restore the rate", {
  data <- bent_rows(1500)
  data$y <- withr::with_seed(1, rbinom(1500, 1, plogis(data$link)))
  times <- rep(0:2, 500)
  repeated <- additive_fit(y ~ a + b + g, data[rep(1:1500, times), ])
  weighted <- additive_fit(y ~ a + b + g, data, weights = times)
  expect_equal(predict(weighted, data), predict(repeated, data), tolerance = 1e-6)
  w <- ifelse(data$y == 1, 1, 30)
  sampled <- additive_fit(y ~ . - link, data, weights = sampling_weights(w))
  expect_equal(weighted.mean(predict(sampled, data), w), weighted.mean(data$y, w), tolerance = 0.01)
  # Taken as frequencies, the same weights would pass for 15 times the evidence.
  df <- function(fit) sum(tidy(fit)$df)
  expect_lt(df(sampled), df(additive_fit(y ~ . - link, data, weights = w)) / 3)
})

test_that("close columns keep their difference, and a straight line its far values", {
  withr::local_seed(1)
  data <- data.frame(bid = 50 + cumsum(rnorm(1500)), size = rlnorm(1500, 0, 1.2))
  data$ask <- data$bid + rexp(1500, 4)
  data$y <- 4 * (data$ask - data$bid) + data$size + rnorm(1500, sd = 0.1)
  fit <- additive_fit(y ~ ., data)
  new <- data.frame(
    bid = median(data$bid), ask = median(data$bid) + 0.5, size = 1.5 * max(data$size)
  )
  expect_equal(predict(fit, new), 2 + new$size, tolerance = 0.01)
  expect_lt(sd(predict(fit, data) - data$y), 0.11)
})

test_that("odd columns and outcomes give finite predictions", {
  withr::local_seed(1)
  data <- data.frame(
    x = c(Inf, -Inf, 1e300, rnorm(197)), flat = 1, empty = NA_real_, none = NA_character_,
    id = paste(1:200), flag = c(NA, runif(199) < 0.5), once = c(1, double(199))
  )
  outcomes <- list(
    rnorm(200), factor(data$x > 0), as.double(data$flag %in% TRUE) * 1e-9, 1e12 + 1:200
  )
  for (y in outcomes) {
    expect_true(all(is.finite(suppressMessages(model_additive(data, y)(data)))))
  }
  expect_equal(model_additive(data[0], 1:200)(data[1:2, ]), c(100.5, 100.5))
  expect_equal(model_additive(data, rep(3, 200))(data[1:2, ]), c(3, 3))
  expect_refusal(model_additive(data, rnorm(200), family = "share"), "outcome", "0 to 1")
  expect_refusal(model_additive(data, factor(data$x > 0), family = "share"), "argument", "family")
})

test_that("the fit is the same on any number of threads", {
  data <- bent_rows(120000)
  y <- factor(withr::with_seed(1, runif(120000) < plogis(data$link)))
  fits <- lapply(1:2, function(threads) {
    withr::local_options(prepline.threads = threads)
    built_in_of(model_additive(data[1:3], y, pairs = 0))
  })
  expect_identical(fits[[1]], fits[[2]])
})
