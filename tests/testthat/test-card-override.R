data <- portfolio()
later <- portfolio(seed = 2)
new <- transform(data[1:300, ], job = replace(job, 1:20, "pilot"), age = replace(age, 11:30, NA))
score <- function(card, type = "points") suppressMessages(predict(card, new, type))

for (method in c("joint", "woe")) {
  card <- fit_scorecard(y ~ ., data, method = method, whole_points = FALSE)
  edited <- card |>
    edit_bins(data, job, bin = "(unseen)", points = -30, reason = "caution") |>
    edit_bins(data, age, bin = "(missing)", points = -12.5) |>
    edit_bins(data, age, bin = 1, points = 40)
  is_young <- new$age <= bins_of(card, "age")$upper[[1]]
  expect_set <- function(fit) {
    terms <- score(fit, "terms")
    expect_equal(terms$job[1:20], rep(-30, 20))
    expect_equal(
      terms$age[c(11:30, which(is_young))], rep(c(-12.5, 40), c(20, sum(is_young, na.rm = TRUE)))
    )
    expect_equal(score(fit), 600 + 20 * log2((1 / score(fit, "prob") - 1) / 50))
  }

  test_that(paste("set points move no others, and the scale holds:", method), {
    expect_set(edited)
    untouched <- setdiff(which(!is_young), 1:30)
    expect_identical(score(edited)[untouched], score(card)[untouched])
    path <- withr::local_tempfile(fileext = ".json")
    write_recipe(edited, path)
    expect_identical(read_recipe(path), edited)
  })

  test_that(paste("the record has each edit's reason and cost:", method), {
    log <- summary(edited)$edits
    expect_identical(log$edit[[1]], "points = -30 for (unseen) (was 0)")
    expect_identical(log$reason[[1]], "caution")
    gini <- function(fit) 2 * metric_auc(data$y, predict(fit, data)) - 1
    expect_equal(
      c(log$gini_before[[1]], log$gini_after[[3]]), c(gini(card), gini(edited)), tolerance = 1e-3
    )
  })

  test_that(paste("set points outlive edits and refits, until given back:", method), {
    expect_set(suppressWarnings(edit_bins(edited, data, income, cuts = 20000)))
    for (
      refit in c("all", "coefficients", "intercept")
    ) expect_set(update(edited, later, refit = refit))
    expect_refusal(edit_bins(edited, data, age, merge = 1:2), "edit", "points = NA")
    freed <- edit_bins(edited, data, age, bin = 1, points = NA)
    expect_equal(score(freed)[-(1:30)], score(card)[-(1:30)], tolerance = 1e-3)
  })

  test_that(paste("fixed bins change no score, and update() keeps them:", method), {
    fixed <- edit_bins(edit_bins(card, data, age, fix = TRUE), data, job, fix = TRUE)
    expect_identical(tidy(fixed), tidy(card))
    for (column in c("age", "job")) {
      expect_identical(bins_of(update(fixed, later), column)$bin, bins_of(card, column)$bin)
    }
    expect_false(identical(bins_of(update(card, later), "age")$bin, bins_of(card, "age")$bin))
  })
}

test_that("a number's card takes points in its own units", {
  data$amount <- data$age + data$noise
  card <- fit_scorecard(amount ~ age, data, whole_points = FALSE)
  edited <- edit_bins(card, data, age, bin = 2, points = 7)
  expect_equal(predict(edited, data), predict(edited, data, "points"))
  expect_equal(summary(edited)$statistics$rmse, metric_rmse(data$amount, predict(edited, data)))
  expect_lt(summary(edited)$edits$r_squared_after, summary(edited)$edits$r_squared_before)
})

test_that("points that cannot be set are refused", {
  card <- fit_scorecard(y ~ ., data)
  expect_refusal(edit_bins(card, data, age, bin = 1, points = 0.5), "argument", "whole")
  expect_refusal(edit_bins(card, data, age, bin = 1, points = Inf), "argument", "finite")
  expect_refusal(edit_bins(card, data, age, bin = "typo", points = 1), "edit", "labels")
  expect_refusal(edit_bins(card, data, age, points = 1), "argument", "together")
})

test_that("setting points undoes a shift wholly, as any edit does", {
  card <- fit_scorecard(y ~ ., data)
  edit <- function(card) edit_bins(card, data, age, bin = 1, points = 5)
  expect_message(edited <- edit(shift_event_rate(card, to = 0.01)), "removed")
  expect_equal(edited, edit(card))
})

test_that("set points outlive reject inference", {
  data$y[1:1000] <- NA
  card <- edit_bins(fit_scorecard(y ~ ., data), data, age, bin = 1, points = 55)
  table <- tidy(infer_rejects(card, data)$card)
  expect_identical(table$points[table$column == "age"][[1]], 55)
})
