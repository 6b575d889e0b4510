test_that("combinations are found in the worked example, under large offsets and with gaps", {
  design <- data.frame(
    a = 1, b = rep(1:0, each = 3), c = rep(0:1, each = 3), diag(3)[c(1:3, 1:3), ]
  )
  expect_identical(
    step_table(design, drop_collinear(), ~.)$reason,
    c(NA, NA, "made of a, b", NA, NA, "made of a, X1, X2")
  )
  withr::local_seed(1)
  money <- data.frame(sales = rlnorm(50000, 15), cost = 0, other = rnorm(50000, 1e6))
  money <- transform(money, cost = sales * runif(50000, 0.98, 1))
  money <- transform(money, profit = sales - cost)
  expect_identical(dropped_by(money, drop_collinear()), "profit")
  money[1:10, c("cost", "profit")] <- NA
  money$lacks_cost <- as.numeric(is.na(money$cost))
  expect_identical(dropped_by(money, drop_collinear()), "profit")
})

test_that("a long table's combinations are found, however few rows tell them", {
  withr::local_seed(1)
  data <- data.frame(a = rnorm(150000), b = rnorm(150000), c = rnorm(150000))
  dropped <- function(data) step_table(data, drop_collinear(), ~.)$dropped
  expect_identical(dropped(data), logical(3))
  data$c <- data$a - 2 * data$b
  expect_identical(dropped(data), c(FALSE, FALSE, TRUE))
  data$c[[150000]] <- 9
  expect_identical(dropped(data), logical(3))
})
