data <- portfolio()
rec <- editable_recipe(data)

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

test_that("edits survive update(), in a card too", {
  card <- edit_bins(fit_scorecard(y ~ ., data), data, age, cuts = c(35, 55), reason = "policy")
  expect_identical(tidy(card)$bin[2:4], c("(-Inf, 35]", "(35, 55]", "(55, Inf)"))
  later <- update(card, portfolio(seed = 2))
  expect_identical(bins_of(later, "age")$upper, c(35, 55, Inf))
  expect_false(identical(bins_of(later, "income")$upper, bins_of(card, "income")$upper))
  expect_identical(summary(later)$edits, summary(card)$edits)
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
