test_that("the figures are those of the metrics and of monitor(), by sample or period", {
  parts <- hostile_parts()
  card <- fit_scorecard(y ~ ., parts$train)
  sections <- report_sections(card, parts)
  expect_named(sections, c(
    "Verdicts", "Overview", "Data", "Steps", "Bins", "Card", "Performance", "Stability"
  ))
  expected <- metric_all(parts$test$y, predict(card, parts$test))
  expect_near(
    first_table(sections$Performance)[2, 3:6],
    c(unlist(expected[2, 2:4], use.names = FALSE), expected$value[[3]]), 1e-12
  )
  young <- parts$test
  young$y[young$opened >= "2024-06-01"] <- NA
  monthly <- report_sections(card, young, period = opened)
  expect_identical(first_table(monthly$Stability)$psi, monitor(card, young, opened)$periods$psi)
  expect_identical(nrow(first_table(monthly$Performance)), 5L)
  expect_match(monthly$Performance[[1]], "2024-06-01", all = FALSE)
})
