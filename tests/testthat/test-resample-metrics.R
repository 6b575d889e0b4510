test_that("sure predictions are probabilities of the event, whichever it is", {
  sure <- function(x, y) function(x) as.double(x$am2 == levels(y)[[2]])
  result <- cross_validate(
    am ~ am2 + wt, transform(mtcars, am2 = am), model = sure, event = 0, metrics = "mcc"
  )
  expect_equal(result$summary$mean, 1)
})
