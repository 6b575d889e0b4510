test_that("levels are sorted by their bytes, whatever their lengths and shared beginnings", {
  withr::local_seed(1)
  stems <- c("", "a", "customer", "customer-number-", "\u043a\u043b\u0438\u0435\u043d\u0442", "~")
  ends <- replicate(3000, paste(sample(c(0:1, "\u00e9"), sample(0:12, 1), TRUE), collapse = ""))
  x <- paste0(sample(stems, 3000, TRUE), ends)
  summary <- source_levels(memory_source(data.frame(x), NULL), "x")[[1]]
  expect_identical(summary$levels, sort(unique(x), method = "radix"))
})

test_that("products of columns that are mostly 0 are those of the centred matrix", {
  withr::local_seed(2)
  n <- 2700
  x <- vapply(rep(c(0, 0.01, 0.1, 0.2, 1), 5), function(p) rbinom(n, 1, p) * rexp(n), double(n))
  x[seq_len(n) > 1000, 5] <- 0
  x[sample(length(x), 30)] <- c(NA, Inf, -Inf)
  data <- as.data.frame(x)
  centers <- runif(ncol(x))
  terms <- new_terms(seq_along(data), 1, centers)
  gaps <- replace(sweep(x, 2, centers), !is.finite(x), 0)
  for (weights in list(NULL, rpois(n, 1) * ifelse(x[, 3] %in% 0, 0.3, 1e4))) {
    for (complete in c(FALSE, TRUE)) {
      counted <- (weights %||% 1) * (!complete | is.finite(rowSums(x)))
      found <- source_products(memory_source(data, weights), names(data), terms, complete)
      expect_equal(c(found), c(crossprod(gaps, gaps * counted)), tolerance = 1e-13)
    }
  }
})

test_that("the dummies of one column each get their own moments and counts", {
  withr::local_seed(3)
  data <- data.frame(g = as.character(sample(40, 5000, TRUE)), x = c(rep(0:1, 1500), runif(2000)))
  names <- paste0("d", 1:40)
  ops <- unname(Map(op_indicator, "g", names, as.character(1:40)))
  source <- source_with_columns(memory_source(data), ops)
  n <- tabulate(as.integer(data$g))
  expect_equal(source_moments(source, c(names, "x"))$mean, c(n / 5000, mean(data$x)))
  counts <- source_frequencies(source, c("g", names, "x"))
  expect_identical(counts$distinct, c(40, rep(2, 40), 2002))
  expect_equal(counts$second[-1], c(n, 1500))
})

test_that("operations that change no training row are skipped in the fit, and kept for new rows", {
  data <- data.frame(count = 1:6, size = c(2, 1, 4, 3, 6, 5), kind = c("a", "b"), y = c(0, 1))
  fit <- fit_recipe(y ~ ., data, impute_missing(), scale_columns(where(is.double)))
  fresh <- predict(fit, data.frame(count = NA_integer_, size = NA_real_, kind = NA_character_))
  expect_identical(fresh, data.frame(count = 0, size = 0, kind = "a"))
})
