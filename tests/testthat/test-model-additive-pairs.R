test_that("a real pair is found, and none among columns that only add up", {
  withr::local_seed(1)
  data <- data.frame(
    a = rnorm(3000), b = runif(3000), g = sample(c("u", "v", NA), 3000, TRUE), z = rnorm(3000)
  )
  added <- data$a + data$b + is.na(data$g) + rnorm(3000)
  pairs <- function(y, ...) {
    terms <- built_in_of(model_additive(data, y, ...))$terms
    terms$term[!is.na(terms$with)]
  }
  expect_identical(pairs(added), character())
  expect_identical(pairs(added + data$a * (data$g %in% "u"))[[1]], "a:g")
  expect_identical(pairs(added + data$a * (data$g %in% "u"), pairs = 0), character())
})

test_that("a pair's operations put each training row in the cell that it was fitted in", {
  withr::local_seed(2)
  data <- data.frame(
    a = c(double(100), NA, rlnorm(399)), g = sample(c(letters, NA), 500, TRUE), k = rpois(500, 3)
  )
  terms <- additive_terms(memory_source(data), names(data), c(none = 0), ".model ")$terms
  axes <- lapply(terms, function(term) {
    pair_axis(
      if (term$type == "curve") curve_steps(term) else term, rnorm(length(term$n)), 6, FALSE
    )
  })
  for (chosen in utils::combn(3, 2, simplify = FALSE)) {
    pair <- pair_term(axes[chosen], 1)
    expect_equal(
      run_column(as.list(data), pair_ops(pair, seq_along(pair$n), "cell"), "cell"), pair$rows
    )
  }
})
