data <- portfolio()
card <- portfolio_card(data)

test_that("a card prints and plots", {
  expect_snapshot(card)
  expect_output(print(summary(card)), "penalised.*Excluded")
  for (type in c("bins", "iv", "scores")) expect_draws(plot(card, type))
  expect_draws(plot(card$recipe, detail = "columns"))
})
