test_that("selections see current types and values, and pass over dropped columns", {
  data <- mixed_table()
  taken <- function(...) unique(tidy(fit_recipe(y ~ ., data, ...), 2)$column)
  expect_identical(
    taken(merge_rare(job), encode_dummy(where(is.factor))), c("job", "region", "grade")
  )
  expect_identical(taken(impute_missing(job), impute_missing(where(anyNA))), c("amount", "owner"))
  expect_identical(taken(drop_nzv(), scale_columns(age, stuck)), "age")
  expect_refusal(taken(drop_nzv(), scale_columns(typo)), "selection")
  expect_refusal(taken(drop_nzv(), scale_columns(y)), "outcome")
  expect_refusal(taken(drop_nzv(), scale_columns(job)), "type", "`job`")
})
