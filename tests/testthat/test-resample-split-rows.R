test_that("copies of a row stay together, or are reported with what they cost", {
  skip_if_not_installed("ranger")
  data <- read_data(shared_path("data", "Verizon_miss_dubl.csv"))
  forest <- function(x, y) {
    fit <- ranger::ranger(
      x = x, y = y, num.trees = 100, probability = TRUE, min.node.size = 1, num.threads = 2
    )
    function(x) predict(fit, x, num.threads = 2)$predictions
  }
  auc <- function(...) {
    cross_validate(churn ~ ., data, impute_missing(), model = forest, ...)$summary$mean[[1]]
  }
  expect_message(honest <- auc(), "2,935 duplicate", class = "prepline_message_copies")
  expect_warning(
    flattered <- auc(splits = split_folds(copies = "apart")), class = "prepline_warning_copies"
  )
  expect_near(c(honest, flattered), c(0.89, 1), 0.015)
})

test_that("rows that are equal by chance are not copies", {
  expect_silent(cross_validate(case ~ spontaneous + induced + parity, infert))
})

test_that("oversampled and doubled rows are copies, in however few columns", {
  withr::local_seed(1)
  noise <- data.frame(x = rnorm(600), y = rbinom(600, 1, 0.1), matrix(sample(30, 1800, TRUE), 600))
  oversampled <- noise[c(1:600, rep(which(noise$y == 1), 8)), ]
  expect_message(cross_validate(y ~ x, oversampled), class = "prepline_message_copies")
  expect_message(cross_validate(y ~ . - x, rbind(noise, noise)), class = "prepline_message_copies")
})

test_that("groups are dealt by the outcomes of all their rows", {
  withr::local_seed(2)
  data <- data.frame(firm = rep(1:60, sample(3:20, 60, TRUE)))
  data$y <- duplicated(data$firm) & runif(nrow(data)) < rbeta(60, 0.4, 2)[data$firm]
  folds <- split_data(data, split_folds(4, repeats = 2, strata = y, group = firm))
  counts <- vapply(folds, function(fold) c(sum(fold$test$y), nrow(fold$test)), c(0, 0))
  expect_lt(max(abs(counts / rowMeans(counts) - 1)), 0.1)
  expect_false(identical(folds[[1]], folds[[5]]))
  many <- deal_units(rep(1:30000, each = 2), 1 + (1:60000 %% 600 == 0), c(0.5, 0.5))
  expect_equal(tabulate(many[1:60000 %% 600 == 0]), c(50, 50))
})
