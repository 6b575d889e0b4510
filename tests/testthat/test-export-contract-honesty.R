check_honesty <- function(step, data = contract_table()) {
  check_step(step, y ~ . - fold, data, skip = setdiff(names(step_promises), "honesty"))
}

test_that("a step that hands training rows their own outcome breaks the promise", {
  fit <- function(source, columns, options) {
    summary <- source_levels(source, "job", by_outcome = TRUE)[[1]]
    rates <- summary$sums[, 2] / rowSums(summary$sums)
    list(ops = list(op_lookup("job", summary$levels, options$sign * c(rates, 0))))
  }
  define_step("leaky", accepts = "text", needs_outcome = TRUE, fit = fit)
  withr::defer(rm("leaky", envir = step_types))
  for (sign in c(-1, 1)) {
    step <- new_step("leaky", options = list(sign = sign))
    expect_identical(expect_refusal(check_honesty(step), "contract", "job")$promise, "honesty")
  }
})

test_that("the options that are documented to leak do, and the defaults do not", {
  data <- contract_table()
  data$code <- withr::with_seed(1, paste0("k", sample(40, 600, TRUE)))
  leaking <- list(
    encode_target(code, scheme = "none", smoothing = 5),
    encode_target(code, scheme = "leave_one_out", smoothing = 5),
    bin_numeric(score, method = "tree", alpha = 1), merge_chaid(code, bonferroni = FALSE)
  )
  for (step in leaking) expect_refusal(check_honesty(step, data), "contract", "honesty")
  honest <- list(
    encode_target(code), encode_target(code, smoothing = 0),
    encode_target(code, scheme = "ordered"), bin_numeric(score, method = "tree"), merge_chaid(code),
    merge_chaid(code, exhaustive = TRUE), impute_missing(method = "chaid")
  )
  for (y in list(data$y, data$total, data$region)) {
    data$y <- y
    for (step in honest) expect_identical(check_honesty(step, data), "honesty")
  }
  data$y <- data$total
  expect_identical(check_honesty(add_group_stats(y, by = code), data), "honesty")
})
