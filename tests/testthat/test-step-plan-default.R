expect_finite_table <- function(formula, data, name, ...) {
  for (model in c("linear", "tree")) {
    rec <- suppressMessages(fit_recipe(formula, data, plan_default(model), ...))
    result <- suppressMessages(predict(rec, data, as = "matrix"))
    expect_true(all(is.finite(result)), info = paste(name, model))
  }
}

test_that("the plans give finite numbers on the real tables", {
  tables <- real_tables()
  for (name in names(tables)) expect_finite_table(y ~ ., tables[[name]], name)
})

test_that("the plans run on every table in modeldata, without an outcome", {
  skip_on_cran()
  skip_if_not_installed("modeldata")
  items <- utils::data(package = "modeldata")$results[, "Item"]
  found <- new.env()
  utils::data(list = unique(gsub(".*[(]|[)]", "", items)), package = "modeldata", envir = found)
  tables <- Filter(is.data.frame, as.list(found))
  expect_gt(length(tables), 25)
  for (name in names(tables)) expect_finite_table(~., tables[[name]], name)
})

test_that("a messy churn file trains a recipe that scores its new rows", {
  train <- suppressMessages(
    remove_duplicates(read_data(shared_path("data", "Verizon_miss_dubl.csv")))
  )
  new <- read_data(shared_path("data", "Verizon_new.csv"))
  expect_identical(nrow(train), 1496L)
  rec <- fit_recipe(churn ~ ., train, plan_default())
  message <- expect_message(prepared <- predict(rec, new), class = "prepline_message_unseen")
  expect_identical(message[c("column", "rows")], list(column = "pay", rows = 2))
  model <- glm(churn ~ ., binomial, predict(rec, train))
  expect_false(anyNA(predict(model, prepared)))

  tidied <- predict(fit_recipe(churn ~ ., train, clean_strings(typos = 1)), new)
  expect_length(unique(tidied$gender), 2)
  expect_identical(tidied$pay, new$pay)
  history <- tidy(rec, detail = "columns")
  expect_true(all(names(train)[-12] %in% history$column) && all(nzchar(history$reason)))
})
