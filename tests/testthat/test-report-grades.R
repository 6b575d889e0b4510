test_that("a master scale is tested on the held-out rows", {
  parts <- list(train = portfolio(5000), test = portfolio(4000, seed = 2))
  card <- fit_scorecard(y ~ . - opened, parts$train)
  grades <- fit_grades(parts$train$y, predict(card, parts$train))
  expect_length(failures(card, parts, grades = grades), 0)
  hopeful <- data.frame(upper = c(0.5, 1), probability = c(0.1, 0.6))
  expect_identical(
    failures(card, parts, grades = hopeful), c("Calibration of grades", "Concentration of grades")
  )
  sections <- report_sections(card, parts, grades = hopeful, cross_validate = FALSE)
  expect_equal(first_table(sections$Grades)$n[[1]], sum(predict(card, parts$test) <= 0.5))
  expect_identical(headlines(card, NULL, grades = grades)[["Calibration of grades"]], "not judged")
})
