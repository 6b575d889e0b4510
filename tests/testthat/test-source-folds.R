test_that("folds are even, follow the seed, and keep a group together", {
  deal <- function(seed) as.integer(assign_folds(list(count = 4, seed = seed), list(), 100))
  expect_identical(tabulate(deal(1)), rep(25L, 4))
  expect_false(identical(deal(1), deal(2)))
  group <- rep(letters, 3)
  folds <- as.integer(assign_folds(list(count = 4, seed = 1, group = "g"), list(g = group), 78))
  expect_identical(folds, folds[match(group, group)])
})

for_each_dialect("a key gives the folds that it gives in memory", function(dialect) {
  data <- data.frame(id = c(-40:40, 2^40 + 1:9))
  folds <- list(count = 5, seed = 7, group = "id", is_key = TRUE)
  query <- new_query(upload(data, dialect), sql_dialect(dialect), c(id = "number"))
  sql <- select_named(query, c(id = raw_node(query, "id"), fold = fold_node(query, folds)))
  data$fold <- as.integer(assign_folds(folds, as.list(data), nrow(data)))
  expect_same_rows(run_sql(sql, dialect), data)
})

test_that("a fold column must be complete, and not the outcome", {
  fit <- function(folds) fit_recipe(y ~ region, mixed_table(), encode_target(folds = !!folds))
  expect_refusal(fit("job"), "folds", "every row")
  expect_refusal(fit("y"), "leak")
})
