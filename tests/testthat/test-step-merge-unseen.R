test_that("unseen levels are placed by each method", {
  data <- from_counts(c("Auto", "CC", "CH"), c(800, 2000, 400), c(89, 561, 577))
  placed <- function(method) {
    rec <- fit_recipe(y ~ x, data, merge_unseen(method = method))
    as.character(apply_to(rec, data.frame(x = c("CP", NA)))$x)
  }
  methods <- c(other = "Other", commonest = "CC", rarest = "Auto", riskiest = "CH")
  for (method in names(methods)) expect_identical(placed(method), c(methods[[method]], NA))
  expect_refusal(placed("error"), "unseen", "`x`")
})
