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
