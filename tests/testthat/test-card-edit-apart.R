coded <- function(seed) {
  withr::local_seed(seed)
  data <- data.frame(
    x = sample(c(0:29, rep(c(-9, -8, NA), 3)), 3000, TRUE), z = rnorm(3000),
    job = sample(c(letters[1:5], NA), 3000, TRUE)
  )
  link <- ifelse(data$x %in% 0:29, data$x / 10 - 2, 0) + data$z + (data$job %in% c("a", "b"))
  transform(data, y = rbinom(3000, 1, plogis(link)))
}
data <- coded(1)
binning <- bin_woe(special = list(x = c(-9, -8), job = c("d", "e")), shape = "free")
shown <- function(fit, column) bins_of(fit, column)$bin
points_at <- function(card, x) predict(card, data.frame(x, z = 0, job = "a"), "terms")$x

for (method in c("joint", "woe")) {
  card <- fit_scorecard(y ~ ., data, binning, method = method) |>
    edit_bins(data, x, cuts = c(10, 20)) |>
    edit_bins(data, job, groups = list(c("a", "b"), "c"))

  test_that(paste("special numbers merge with any bin, and part again:", method), {
    edited <- edit_bins(card, data, x, merge = c("-9", "(10, 20]"))
    expect_identical(shown(edited, "x")[c(2, 4)], c("(10, 20], -9", "-8"))
    expect_equal(bins_of(edited, "x")$n[[2]], sum(data$x %in% c(-9, 11:20)))
    edited <- edited |>
      edit_bins(data, x, merge = 4:5) |>
      edit_bins(data, x, move = c(20, 18))
    later <- update(edited, coded(2))
    expect_identical(
      shown(later, "x"), c("(-Inf, 10]", "(10, 18], -9", "(18, Inf)", "-8, (missing)")
    )
    expect_identical(points_at(later, c(-9, NA)), points_at(later, c(15, -8)))
    together <- edit_bins(card, data, x, merge = 4:6)
    expect_identical(shown(together, "x")[[4]], "-9, -8, (missing)")
    expect_identical(
      shown(edit_bins(together, data, x, special = -9), "x")[4:5], c("-9", "-8, (missing)")
    )
    parted <- edit_bins(together, data, x, special = c(-8, NA))
    expect_equal(tidy(parted), tidy(card))
  })

  test_that(paste("a value is set apart, even one that ends an interval:", method), {
    edited <- card |>
      edit_bins(data, x, merge = c(2, 6)) |>
      edit_bins(data, x, special = 20)
    expect_identical(shown(edited, "x")[c(2, 6)], c("(10, 20], (missing)", "20"))
    expect_equal(
      bins_of(edited, "x")$n[c(2, 6)], c(sum(data$x %in% c(11:19, NA)), sum(data$x %in% 20))
    )
  })

  test_that(paste("special levels merge and are set apart:", method), {
    jobs <- function(...) shown(update(edit_bins(card, data, job, ...), coded(2)), "job")
    expect_identical(jobs(merge = c("d", "c")), c("a, b", "c, d", "e", "(missing)"))
    expect_identical(jobs(merge = c("d", "e")), c("a, b", "c", "d, e", "(missing)"))
    expect_identical(jobs(merge = c("e", "(missing)")), c("a, b", "c", "d", "e, (missing)"))
    expect_identical(jobs(special = "a"), c("b", "c", "a", "d", "e", "(missing)"))
  })
}

test_that("a merged code gives the fit of a table in which it was recoded", {
  recoded <- transform(data, x = replace(x, x %in% -9, 15))
  rec <- fit_recipe(y ~ x, data, bin_woe(special = -9, cuts = c(10, 20), shape = "free"))
  expect_equal(
    predict(edit_bins(rec, data, x, merge = c(2, 4)), data), predict(update(rec, recoded), recoded)
  )
  expect_refusal(edit_bins(card, data, x, special = "a"), "edit", "finite numbers")
  expect_refusal(edit_bins(card, data, job, special = "typo"), "edit", "typo")
})
