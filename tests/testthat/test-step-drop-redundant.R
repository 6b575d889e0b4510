test_that("VIFs equal those of lm(), and correlation sums the worked example", {
  table <- step_table(transform(mtcars, both = hp + wt), drop_inflated(max_vif = 5), mpg ~ .)
  kept <- mtcars[table$column[!table$dropped]]
  vif <- sapply(names(kept), function(x) 1 / (1 - summary(lm(reformulate(".", x), kept))$r.squared))
  expect_equal(table$vif[!table$dropped], unname(vif))
  expect_near(table$vif[table$column %in% c("disp", "both")] |> pmin(99), c(21.62024, 99), 1e-5)
  data <- data.frame(a = c(1:4, NA, NA), b = c(3, 1, 4, 2, NA, NA), c = c(1, 5, 2, 4, 6, 1))
  sums <- function(...) step_table(data, drop_correlation_sum(max_sum = 1, ...), ~.)$sum
  expect_near(
    c(sums(signed = TRUE), sums()), c(1.4243, 0.1515, 0.5757, 0.4243, 0.8485, 1.2728), 1e-4
  )
})
