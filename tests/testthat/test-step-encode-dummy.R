test_that("dummies equal model.matrix()", {
  dummies <- function(...) {
    result <- predict(fit_recipe(~tension, warpbreaks, encode_dummy(..., sep = ":")), warpbreaks)
    unname(as.matrix(result))
  }
  expect_equal(dummies(), model.matrix(~tension, warpbreaks)[, -1], ignore_attr = TRUE)
  expect_equal(
    dummies(method = "one_hot"), model.matrix(~ tension - 1, warpbreaks),
    ignore_attr = TRUE
  )
})

test_that("unseen levels are zero, and missing has its column", {
  rec <- fit_recipe(~x, data.frame(x = c("b", "a", NA)), encode_dummy())
  expect_identical(
    apply_to(rec, data.frame(x = c("z", NA, "b"))),
    data.frame(x_b = c(0, 0, 1), x_missing = c(0, 1, 0))
  )
})

test_that("levels that differ only in letter case get names that a database tells apart", {
  data <- data.frame(x = c("A", "A_2", "a"))
  rec <- fit_recipe(~x, data, encode_dummy(method = "one_hot"))
  expect_identical(
    predict(rec, data), data.frame(x_A = c(1, 0, 0), x_A_2 = c(0, 1, 0), x_a_2_2 = c(0, 0, 1))
  )
  loans <- data.frame(purpose = rep(c("car", "other", "jet"), c(500, 499, 1)))
  expect_match(as_sql(fit_recipe(~., loans, plan_default()), "t", "duckdb"), "purpose_Other_2")
})

test_that("a taken name gets a number, and too many levels are refused", {
  data <- data.frame(x = c("a", "b"), x_b = 5)
  expect_identical(
    predict(fit_recipe(~., data, encode_dummy()), data), data.frame(x_b_2 = c(0, 1), x_b = 5)
  )
  expect_refusal(fit_recipe(~., data.frame(id = paste(1:10001)), encode_dummy()), "limit", "`id`")
})

test_that("effect codes equal contr.sum()", {
  expect_equal(coded(encode_dummy(method = "effect")), unname(rbind(contr.sum(3), 0)))
})

test_that("dense and sparse matrices equal the table", {
  skip_if_not_installed("Matrix")
  data <- mixed_table(30000)
  rec <- fit_recipe(y ~ ., data, encode_dummy(), scale_columns(score))
  expected <- as.matrix(predict(rec, data)[rec$outputs])
  expect_identical(predict(rec, data, as = "matrix"), expected)
  sparse <- predict(rec, data, as = "sparse")
  expect_true(methods::validObject(sparse))
  expect_identical(as.matrix(sparse), expected)
  expect_refusal(predict(fit_recipe(y ~ ., data), data, as = "matrix"), "type", "job")
  wide <- fit_recipe(~x, data.frame(x = paste(1:9000)), encode_dummy())
  expect_refusal(predict(wide, data.frame(x = rep("1", 3e5))), "limit", "sparse")
})
