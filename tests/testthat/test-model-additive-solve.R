# A table's terms and rows, as model_additive() makes them.
additive_problem <- function(x, y, family = NULL, offsets = NULL) {
  terms <- additive_terms(memory_source(x), names(x), c(none = 0), ".model ")$terms
  list(terms = terms, rows = additive_rows(y, NULL, family, offsets))
}

test_that("with fixed variances the fit is mgcv's, on the same bases and penalties", {
  skip_if_not_installed("mgcv")
  withr::local_seed(1)
  n <- 600
  x <- data.frame(a = rlnorm(n), b = replace(rnorm(n), 1:60, NA), g = sample(letters[1:7], n, TRUE))
  x$close <- x$a + rnorm(n, sd = 0.3)
  link <- sin(2 * log(x$a)) + or_else(x$b, 1) / 2 + (x$g < "d") - 0.5
  exposure <- log(runif(n, 0.5, 2))
  cases <- list(
    list(y = link + rnorm(n), family = "gaussian", peer = gaussian()),
    list(y = factor(rbinom(n, 1, plogis(link))), peer = binomial()),
    list(y = rpois(n, exp(link + exposure)), family = "poisson", peer = poisson(), at = exposure)
  )
  for (case in cases) {
    problem <- additive_problem(x, case$y, case$family, case$at)
    rows <- problem$rows[names(problem$rows) != "least_dispersion"]
    terms <- lapply(problem$terms, function(term) {
      c(term, list(variance = 0.2 / seq_along(term$kinds)))
    })
    fit <- solve_additive(terms, rows, null_additive(rows), FALSE, 2000, 1e-14)$links[[1]]
    hats <- lapply(terms, function(term) pmax(1 - abs(outer(term$rows, seq_along(term$n), "-")), 0))
    basis <- do.call(cbind, Map(function(term, hat) {
      size <- length(term$n)
      prior <- matrix(matrix(term$kernels %||% diag(size), size^2) %*% term$variance, size)
      parts <- eigen(prior, symmetric = TRUE)
      is_used <- parts$values > 1e-12
      hat %*% parts$vectors[, is_used] %*% diag(sqrt(parts$values[is_used]))
    }, terms, hats))
    peer <- mgcv::gam(
      rows$outcome ~ basis,
      family = case$peer, offset = case$at, paraPen = list(basis = list(diag(ncol(basis)), sp = 1))
    )
    ours <- Reduce(`+`, Map(function(hat, own) hat %*% own$values, hats, fit$terms), fit$intercept)
    expect_equal(c(ours), c(cbind(1, basis) %*% coef(peer)), tolerance = 1e-5)
  }
})

test_that("a lone category's variance, values and evidence are those of REML", {
  skip_if_not_installed("mgcv")
  withr::local_seed(2)
  g <- factor(sample(40, 500, TRUE))
  y <- rnorm(40, sd = 0.7)[g] + rnorm(500)
  problem <- additive_problem(data.frame(g), y)
  fit <- solve_additive(problem$terms, problem$rows, null_additive(problem$rows), TRUE, 200, 1e-12)
  peer <- mgcv::gam(y ~ s(g, bs = "re"), method = "REML")
  own <- fit$links[[1]]$terms$g
  expect_equal(fit$dispersion, peer$sig2, tolerance = 1e-4)
  expect_equal(own$variances, unname(peer$sig2 / peer$sp), tolerance = 1e-3)
  expect_equal(
    own$values[problem$terms$g$rows] + fit$links[[1]]$intercept, c(fitted(peer)), tolerance = 1e-4
  )
  score <- function(formula) mgcv::gam(formula, method = "REML", scale = peer$sig2)$gcv.ubre
  expect_equal(own$evidence, as.double(score(y ~ 1) - score(y ~ s(g, bs = "re"))), tolerance = 1e-3)
})

test_that("rows repeated within their groups tell no more than one of each", {
  withr::local_seed(3)
  clients <- data.frame(id = 1:400, zip = paste(sample(120, 400, TRUE)), x = rnorm(400))
  clients$y <- rbinom(400, 1, plogis(clients$x))
  months <- clients[rep(1:400, 8), ]
  effect <- function(fit, term) sum(tidy(fit)$effect[tidy(fit)$term == term])
  fit <- function(...) fit_model(y ~ zip + x, ..., model = function(x, y) model_additive(x, y))
  expect_gt(effect(fit(months), "zip"), 1)
  expect_lt(effect(fit(months, group = id), "zip"), 0.3)
  expect_equal(effect(fit(months, group = id), "x"), effect(fit(clients), "x"), tolerance = 0.1)
})

test_that("the fit settles where one side of a column has only zeros", {
  for (seed in 1:12) {
    data <- data.frame(x = withr::with_seed(seed, rnorm(600)))
    y <- 0.4 * (data$x > 0)
    for (family in c("poisson", "share")) {
      expect_lt(mean(abs(model_additive(data, y, family = family)(data) - y)), 0.04)
    }
  }
})

test_that("a fit that loses all its terms has the outcome's mean", {
  rows <- additive_rows(factor(1:50 <= 2), NULL, NULL, NULL)
  fit <- null_additive(rows)
  fit$links[[1]]$intercept <- 3
  expect_equal(solve_additive(list(), rows, fit)$links[[1]]$intercept, qlogis(0.04))
})

test_that("amounts mean the same in a tiny unit", {
  withr::local_seed(1)
  data <- data.frame(x = rnorm(300))
  y <- rexp(300) * exp(data$x)
  fitted <- function(unit) model_additive(data, y * unit, family = "poisson")(data) / unit
  expect_equal(fitted(1e-12), fitted(1), tolerance = 1e-4)
})
