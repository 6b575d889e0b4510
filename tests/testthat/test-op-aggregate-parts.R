rows <- list(x = c(1, 5, 2, 8, NA, 3), shop = c("p", "p", "q", "q", "q", "p"))
groups <- c(1L, 1L, 1L, 2L, 2L, 2L)
kinds <- c(x = "number", shop = "text")
draft <- function(code) draft_summary(code, baseenv(), kinds, is_outermost = TRUE)

test_that("statistics nest, filter and group", {
  values <- function(code) part_values(draft(code)$parts[[1]], rows, groups, 2L)
  expect_identical(values(quote(sum(x, where = shop == "p"))), c(6, 3))
  expect_identical(values(quote(n(where = x > mean(x)))), c(1, 1))
  expect_identical(values(quote(max(sum(x, per = shop)))), c(6, 8))
  expect_identical(values(quote(last(shop))), c("q", "p"))
})

test_that("a loose column, and a part of the wrong kind, are refused", {
  expect_refusal(draft(quote(sum(x) + x)), "expression", "one value")
  part <- draft(quote(sum(x, where = x > 1)))$parts[[1]]
  expect_true(is_part(part, kinds))
  expect_false(is_part(replace(part, "kind", "text"), kinds))
  expect_false(is_part(replace(part, "where", 1), kinds))
})
