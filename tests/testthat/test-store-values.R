test_that("values come back bit for bit", {
  numbers <- withr::with_seed(1, readBin(as.raw(sample(0:255, 8e4, TRUE)), "double", 1e4))
  values <- list(
    numbers = numbers[is.finite(numbers)],
    edges = c(-0, 1, 2^53, 5e-324, .Machine$double.xmax, 0.1 + 0.2, Inf, -Inf, NA, NaN),
    whole = 3, integer = c(1L, NA), flags = NA, empty = character(), none = NULL,
    text = c(hostile_levels, NA, "\001"), named = c(a = 1),
    nested = list(list(), list(1, "a"), NULL),
    odd = list(`$type` = "x"), table = new_table(a = 1:2, b = c("NA", NA))
  )
  json <- jsonlite::toJSON(
    encode_value(values),
    auto_unbox = TRUE, json_verbatim = TRUE, na = "null"
  )
  expect_true(identical(decode_value(jsonlite::parse_json(json)), values, num.eq = FALSE))
})
