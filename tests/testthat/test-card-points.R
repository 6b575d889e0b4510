data <- portfolio()
card <- portfolio_card(data)
new <- new_applicants()

test_that("every score is the sum of the row's points on the printed card", {
  table <- tidy(card)
  expect_identical(table$points, round(table$points))
  points_of <- function(value, column) {
    rows <- table[table$column == column, ]
    found <- if (is.na(value)) {
      rows$bin == "(missing)"
    } else if (is.character(value)) {
      named <- grepl(value, rows$bin)
      if (any(named)) named else rows$bin == "(unseen)"
    } else {
      special <- rows$lower == value & rows$upper == value
      if (any(special, na.rm = TRUE)) special else rows$lower < value & value <= rows$upper
    }
    rows$points[which(found)]
  }
  terms <- lapply(rlang::set_names(card$recipe$outputs), function(column) {
    vapply(new[[column]], points_of, 0, column, USE.NAMES = FALSE)
  })
  expect_true(anyNA(new$income) && any(new$debt == -1))
  expect_identical(as.list(scored(card, "terms")), terms)
  expect_identical(scored(card, "points"), table$points[[1]] + Reduce(`+`, terms))
})

test_that("unrounded points map back to the probability", {
  exact <- fit_scorecard(y ~ ., data, whole_points = FALSE)
  prob <- scored(exact, "prob")
  expect_equal(scored(exact, "points"), 600 + 20 * log2((1 - prob) / prob / 50))
  two <- from_counts(c("safe", "risky"), c(10000, 2500), c(100, 100))
  simple <- fit_scorecard(y ~ x, two, penalty = 0, whole_points = FALSE)
  expect_equal(predict(simple, data.frame(x = c("safe", "risky")), "points"), c(620, 580))
})
