data <- portfolio()
rec <- editable_recipe(data)

test_that("levels regroup, split and merge", {
  edited <- edit_bins(rec, data, job, groups = list("driver", c("nurse", "owner")))
  expect_identical(bins_of(edited, "job")$bin, c("driver", "nurse, owner", "clerk"))
  edited <- edited |>
    edit_bins(data, job, split = "owner") |>
    edit_bins(data, job, merge = c(1, 3))
  expect_identical(bins_of(edited, "job")$bin, c("driver, clerk", "nurse", "owner"))
  expect_equal(bins_of(edited, "job")$n[[2]], sum(data$job == "nurse"))
})

test_that("missing values can join a bin", {
  card <- edit_bins(fit_scorecard(y ~ ., data), data, income, cuts = c(15000, 30000))
  card <- edit_bins(card, data, income, merge = c(2, 4))
  expect_identical(bins_of(card, "income")$bin[2:3], c("(15000, 30000], (missing)", "(30000, Inf)"))
  expect_equal(sum(bins_of(card, "income")$n), 6000)
  new <- transform(data[c(1, 1), ], income = c(NA, 20000))
  expect_length(unique(predict(card, new, "points")), 1)
})

test_that("an edit that cannot be made says why", {
  expect_refusal(edit_bins(rec, data, age, merge = c(1, 3)), "edit", "neighbouring")
  expect_refusal(edit_bins(rec, data, age, merge = c(1, 30)), "edit", "bin numbers")
  expect_refusal(edit_bins(rec, data, age, move = c(0.5, 1)), "edit", "one of its cuts")
  expect_refusal(edit_bins(rec, data, job, cuts = 1), "edit", "categorical")
  expect_refusal(edit_bins(rec, data, job, split = "{typo}"), "edit", "typo")
  expect_refusal(edit_bins(rec, data, debt, cuts = 1), "absent", "debt")
  expect_refusal(edit_bins(rec, data, age), "argument")
  expect_refusal(edit_bins(rec, transform(data, income = rev(income)), age, cuts = 40), "training")
})

test_that("missing values follow their bin when its cut moves", {
  edited <- rec |>
    edit_bins(data, income, cuts = c(15000, 30000)) |>
    edit_bins(data, income, merge = c(2, 4)) |>
    edit_bins(data, income, move = c(30000, 25000))
  expect_identical(bins_of(edited, "income")$bin[[2]], "(15000, 25000], (missing)")
})
