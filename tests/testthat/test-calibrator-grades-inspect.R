scale <- data.frame(grade = c("B", "A"), upper = c(0.1, 1), probability = c(0.05, 0.3))
grades <- fit_grades(rep(c(1, 0, 1, 0), c(30, 70, 20, 80)), rep(c(0.04, 0.4), each = 100),
  scale = scale
)

test_that("a probability on a limit has the safer grade", {
  prob <- c(0, 0.1, 0.11, NA)
  expect_identical(predict(grades, prob), ordered(c("B", "B", "A", NA), c("B", "A")))
  expect_identical(predict(grades, prob, "prob"), c(0.05, 0.05, 0.3, NA))
  expect_refusal(predict(grades, 600), "argument", "0 to 1")
  expect_refusal(predict(grades, cars), "argument", "probabilities")
})

test_that("a scale prints its findings, and draws", {
  expect_output(print(grades), "index 0.500.*Jeffreys test: B\n.*grade before: A\n")
  expect_draws(plot(grades))
})
