data <- portfolio()
rec <- fit_recipe(y ~ age + income + job, data, bin_woe(), scale_columns())

bins_of <- function(x, column) {
  table <- tidy(x, "bin_woe")
  table[table$column == column, ]
}

test_that("cuts move, split and merge, and later steps are refitted", {
  edited <- rec |>
    edit_bins(data, age, cuts = c(30, 40, 50), reason = "policy") |>
    edit_bins(data, "age", move = c(40, 42)) |>
    edit_bins(data, age, split = 60) |>
    edit_bins(data, age, merge = 1:2)
  expect_identical(bins_of(edited, "age")$upper, c(42, 50, 60, Inf))
  expect_identical(bins_of(edited, "job")$woe, bins_of(rec, "job")$woe)
  expect_equal(sd(predict(edited, data)$age), 1)
  log <- tidy(edited, "bin_woe", detail = "edits")
  expect_identical(log$reason, c("policy", "", "", ""))
  expect_equal(log$iv_before, c(sum(bins_of(rec, "age")$iv), log$iv_after[1:3]))
  expect_equal(log$iv_after[[4]], sum(bins_of(edited, "age")$iv))
  expect_output(print(edited), "Edited by hand: age")
})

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

test_that("a broken limit is flagged and recorded", {
  expect_warning(
    edited <- edit_bins(rec, data, age, cuts = c(20:29, 50)), "max_bins, min_share, shape",
    class = "prepline_warning_constraint"
  )
  expect_match(tidy(edited, 1, detail = "edits")$broken, "min_share")
})

test_that("edits survive update(), in a card too", {
  card <- edit_bins(fit_scorecard(y ~ ., data), data, age, cuts = c(35, 55), reason = "policy")
  expect_identical(tidy(card)$bin[2:4], c("(-Inf, 35]", "(35, 55]", "(55, Inf)"))
  later <- update(card, portfolio(seed = 2))
  expect_identical(bins_of(later, "age")$upper, c(35, 55, Inf))
  expect_false(identical(bins_of(later, "income")$upper, bins_of(card, "income")$upper))
  expect_identical(summary(later)$edits, summary(card)$edits)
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

test_that("an edit never vanishes or undoes a refit in silence", {
  card <- fit_scorecard(y ~ ., data, bin_woe(noise))
  expect_warning(edit_bins(card, data, noise, cuts = double()), class = "prepline_warning_excluded")
  expect_identical(bins_of(card, "job")$column[[1]], "job")
  expect_refusal(edit_bins(update(card, data, refit = "intercept"), data, age, split = 33), "edit")
  edited <- edit_bins(fit_scorecard(y ~ ., data), data, age, cuts = 45)
  later <- suppressWarnings(update(edited, transform(data, age = rev(age))))
  expect_false("age" %in% later$excluded$column[later$excluded$stage == "drop_weak"])
})
