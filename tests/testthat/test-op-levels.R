test_that("a key's levels are found in a series, an outside table and a combination", {
  data <- expand.grid(t = 1:6, shop = c("007", "12"), till = c("07", "B"), stringsAsFactors = FALSE)
  data$x <- seq_len(nrow(data))
  steps <- list(
    add_lags(x, time = t, by = c(shop, till)), add_group_stats(x, by = c(till, shop)),
    add_aggregates(data, total = sum(x), by = c(till, shop), time = t, cutoff = t)
  )
  for (step in steps) {
    program <- fit_recipe(~., data, step)$program
    expect_setequal(input_levels(program$ops, program$steps, "shop"), c("007", "12"))
    expect_setequal(input_levels(program$ops, program$steps, "till"), c("07", "B"))
  }
})

test_that("levels that a step made are not taken for the column's own", {
  data <- data.frame(code = c("007", "007", "12", NA))
  for (step in list(encode_hash(), impute_missing())) {
    program <- fit_recipe(~., data, step)$program
    expect_null(input_levels(program$ops, program$steps, "code"))
  }
})
