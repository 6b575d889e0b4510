data <- portfolio()
card <- portfolio_card(data)
new <- new_applicants()

test_that("reasons are the columns that cost most", {
  table <- tidy(card)[tidy(card)$n > 0, ]
  terms <- as.matrix(scored(card, "terms"))
  lost <- t(c(tapply(table$points, table$column, max)[colnames(terms)]) - t(terms))
  expected <- t(apply(lost, 1, function(x) replace(names(x), x <= 0, NA)[order(-x)]))
  expect_identical(
    unname(as.matrix(scored(card, "reasons", n_reasons = 4))), unname(expected[, 1:4])
  )
  expect_identical(dim(predict(card, new[0, ], "reasons")), c(0L, 3L))
})
