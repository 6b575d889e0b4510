# A first file that shows its spellings, and a later one that could be read in other ways.
two_months <- function(frame = parent.frame()) {
  withr::local_seed(11)
  month <- function(n, branches, days) {
    data <- data.frame(
      branch = sample(branches, n, TRUE), amount = as.double(sample(1001:9999, n, TRUE)),
      opened = as.Date("2024-03-01") + sample(days, n, TRUE), owner = stats::runif(n) < 0.5
    )
    risk <- (data$branch == "12") + data$amount / 3000 + data$owner - 2.5
    transform(data, y = stats::rbinom(n, 1, stats::plogis(risk)))
  }
  first <- month(600, c("007", "12", "34", "HQ"), 0:60)
  first$amount <- first$amount + 0.25
  later <- month(300, c("12", "34"), 61:70)
  saved <- function(data, digits, flag) {
    data$amount <- formatC(
      data$amount, digits, format = "f", big.mark = ".", decimal.mark = ",", width = 1
    )
    data$opened <- format(data$opened, "%d/%m/%Y")
    data$owner <- flag(data$owner)
    path <- withr::local_tempfile(fileext = ".csv", .local_envir = frame)
    utils::write.table(data, path, sep = ";", quote = FALSE, row.names = FALSE)
    path
  }
  list(
    first = first, later = later, first_path = saved(first, 2, identity),
    later_path = saved(later, 0, as.integer)
  )
}

test_that("a later file is read as the first was", {
  files <- two_months()
  steps <- list(add_calendar(opened, features = "day"), encode_dummy())
  rec <- fit_recipe(y ~ ., files$first_path, steps)
  expect_identical(rec$program$spellings$opened$order, "dmy")
  expected <- predict(fit_recipe(y ~ ., files$first, steps), files$later)
  expect_equal(predict(rec, files$later_path), expected)
  as_text <- utils::read.csv2(files$later_path, colClasses = c(amount = "character"))
  expect_equal(predict(rec, as_text), expected)

  refit <- update(rec, files$later_path)
  expect_equal(tidy(refit, 2), tidy(fit_recipe(y ~ ., files$later, steps), 2))
  expect_equal(predict(refit, files$later_path), predict(refit, files$later))
  expect_identical(update(rec, files$later)$program$spellings, rec$program$spellings)

  model <- fit_model(y ~ ., files$first_path, steps)
  expect_equal(predict(model, files$later_path), predict(model, files$later))
  validated <- function(data) cross_validate(y ~ ., data, steps)$summary
  expect_equal(validated(files$first_path), validated(files$first))
})

test_that("a card is judged on a path, also after a trip through JSON", {
  files <- two_months()
  card <- fit_scorecard(y ~ . - opened, files$first_path)
  json <- withr::local_tempfile(fileext = ".json")
  write_recipe(card, json)
  expect_identical(read_recipe(json), card)
  path <- files$later_path
  expect_equal(predict(card, path), predict(card, files$later))
  expect_equal(gains_table(card, path), gains_table(card, files$later))
  expect_equal(monitor(card, path, opened), monitor(card, files$later, opened))
  tables <- function(data) Filter(is.data.frame, report_sections(card, data)$Performance)
  expect_equal(tables(list(later = path)), tables(list(later = files$later)))
  card$program$spellings$amount$mark <- ";"
  expect_refusal(write_recipe(card, json), "damaged", "mark")
})

test_that("a plain file gives the fit of its table, and a value that does not fit is named", {
  files <- two_months()
  path <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(files$first, path, row.names = FALSE)
  rec <- fit_recipe(y ~ . - opened, path, bin_woe())
  expect_identical(rec, fit_recipe(y ~ . - opened, read_data(path), bin_woe()))
  expect_identical(profile_data(path), profile_data(read_data(path)))
  expect_refusal(predict(rec, transform(files$later, amount = "12")), "type", "`amount`")
  writeLines(c("branch,amount,owner,y", "12,5,true,True", "34,lots,0,False"), path)
  expect_error(predict(rec, path), "lots", class = "prepline_error")
  writeLines(c("branch,amount,owner,y", "12,5,true,True", "34,6,0,False"), path)
  same <- data.frame(branch = c("12", "34"), amount = 5:6, owner = c(TRUE, FALSE), y = 1:0)
  expect_equal(predict(rec, path), predict(rec, same))
})

test_that("a refit reads as text the codes that the first fit dropped", {
  files <- two_months()
  rec <- fit_recipe(
    y ~ branch + amount, files$first_path, encode_dummy(), drop_columns(starts_with("branch"))
  )
  expect_identical(tidy(update(rec, files$later_path), 1)$level, c("12", "34"))
})

test_that("commas between thousands are remembered, through a refit and a saved copy", {
  rec <- fit_recipe(~., local_lines("n\tx", "1,234\t1", "2,345,678\t2"))
  json <- withr::local_tempfile(fileext = ".json")
  write_recipe(update(rec, local_lines("n\tx", "5\t1", "6\t2")), json)
  later <- local_lines("n\tx", "1,500\t1", "20\t2")
  expect_equal(predict(rec, later)$n, c(1500, 20))
  expect_equal(predict(read_recipe(json), later)$n, c(1500, 20))
})

test_that("a fit on a column with both decimal marks can be saved", {
  path <- local_lines("a;x", "1,5;1", "2.5;2")
  json <- withr::local_tempfile(fileext = ".json")
  write_recipe(suppressMessages(fit_recipe(~., path)), json)
  expect_equal(suppressMessages(predict(read_recipe(json), path))$a, c(1.5, 2.5))
})

test_that("a file's columns that a fit does not read get no message", {
  rec <- fit_recipe(~x, data.frame(x = 1:2))
  path <- local_lines("x,day,rate", "1,01/02/2020,5%", "2,03/02/2020,6%")
  expect_silent(predict(rec, path))
  expect_message(predict(rec, path, keep = "day"), "stays text")
})

test_that("a refit on text keeps the order of an ordered factor", {
  sizes <- c("small", "medium", "large")
  json <- withr::local_tempfile(fileext = ".json")
  write_recipe(fit_recipe(~size, data.frame(size = ordered(sizes, sizes)), encode_ordinal()), json)
  path <- local_lines("size,x", "large,1", "small,2", "medium,3")
  refit <- update(update(read_recipe(json), path), data.frame(size = sizes))
  expect_equal(predict(refit, path)$size, c(3, 1, 2))
  expect_refusal(update(refit, data.frame(size = c("small", "huge"))), "unseen", "huge")
})
