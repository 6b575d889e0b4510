test_that("a report lists the columns by their IV, and shows the card's own points", {
  data <- portfolio(2000)
  card <- fit_scorecard(y ~ job + debt + age, data, method = "woe")
  sections <- report_sections(card)
  woe <- woe_table(card, data)
  iv <- vapply(woe[c("job", "debt", "age")], function(x) {
    mean(x[data$y == 1]) - mean(x[data$y == 0])
  }, 0)
  iv <- sort(iv, decreasing = TRUE)
  expect_identical(
    grep(": IV", names(sections$Bins), value = TRUE), sprintf("%s: IV %.3f", names(iv), iv)
  )
  expect_identical(first_table(sections$Card), tidy(card)[c("column", "bin", "points")])
})

test_that("the audit trail has the edits, what an inference changed, and shifts", {
  data <- transform(portfolio(2000), y = replace(y, age < 25, NA))
  card <- fit_scorecard(y ~ job + age, data)
  card <- edit_bins(card, data, age, cuts = c(35, 50), reason = "Policy")
  inferred <- infer_rejects(card, data)
  audit <- report_sections(inferred, data)$Audit
  expect_identical(first_table(audit)$reason, "Policy")
  expect_identical(audit$`Points before and after the inference`, tidy(inferred))
  shifted <- report_sections(shift_event_rate(card, to = 0.02))
  expect_identical(shifted$Audit$`Shifts of the event rate`$to, 0.02)
  expect_match(shifted$Verdicts[[1]], "on purpose", all = FALSE)
})

test_that("a card that was read without a scale is judged on all but its calibration", {
  parts <- list(train = portfolio(2000), test = portfolio(2000, seed = 2))
  card <- fit_scorecard(y ~ job + age + income, parts$train)
  path <- withr::local_tempfile(fileext = ".csv")
  write_card(card, path)
  sections <- report_sections(read_card(path, parts$train, y), parts, subgroups = "job")
  verdicts <- first_table(sections$Verdicts)
  expect_identical(verdicts$Verdict[c(1, 3)], c("pass", "not judged"))
  gini <- metric_gini(parts$test$y, -predict(card, parts$test, "points"))
  expect_equal(c(verdicts$Figure[[1]], first_table(sections$Performance)$gini[[2]]), c(gini, gini))
})
