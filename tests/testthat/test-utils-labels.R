test_that("labels tell close cuts and like names apart", {
  expect_identical(interval_labels(c(-0, 2.5)), c("(-Inf, 0]", "(0, 2.5]", "(2.5, Inf)"))
  expect_identical(as.double(distinct_numbers(c(0.3, 0.1 + 0.2))), c(0.3, 0.1 + 0.2))
  expect_identical(missing_label("(missing)"), "(missing)_")
  expect_identical(anyDuplicated(tolower(distinct_in_any_case(c("a", "A", "a_2")))), 0L)
})

test_that("counts and lists read well", {
  expect_identical(count_of(c(1, 12000), "row"), c("1 row", "12,000 rows"))
  expect_identical(list_some(1:9), "1, 2, 3, 4 and 5 more")
})
