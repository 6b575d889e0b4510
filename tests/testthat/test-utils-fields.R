test_that("a table may have more columns than are asked for, but no fewer or other", {
  has_numbers <- table_with(x = "double")
  expect_true(has_numbers(data.frame(x = 1, more = "a")))
  others <- list(data.frame(y = 1), data.frame(x = 1L), list(x = 1), data.frame(x = Sys.Date()))
  for (table in others) expect_false(has_numbers(table))
})

test_that("fields are matched by their whole names, and plain data has no classes or code", {
  expect_refusal(require_fields(list(sizes = 1), "it", size = is.numeric), "damaged", "size")
  expect_true(is_plain_data(list(1, NULL, list(a = "b"), cars)))
  for (x in list(sum, Sys.Date(), quote(a))) expect_false(is_plain_data(list(list(x))))
})
