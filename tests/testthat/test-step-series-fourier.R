test_that("Fourier terms follow the worked example", {
  terms <- added(air, add_fourier(month, 12))
  expect_near(terms[1, ], rep(0:1, 3))
  expect_near(terms[110, ], c(0.5, 0.866025, 0.866025, 0.5, 1, 0))
  expect_near(
    added(fixture, add_fourier(day, 365.24))[2, ],
    c(.017202, .999852, .034399, .999408, .051586, .998669)
  )
  expect_identical(
    names(added(air, add_fourier(month, 4))), paste0("month_", c("sin_4_1", "cos_4_1", "cos_4_2"))
  )
})
