test_that("Parquet and CSV files give the in-memory scorecard, and leave nothing behind", {
  data <- portfolio(3000)
  data$noise <- round(data$noise, 4)
  expected <- tidy(fit_scorecard(y ~ ., data))
  folder <- withr::local_tempdir()
  files <- file.path(folder, c("it's [1].parquet", "plain.csv", "european.csv"))
  write_parquet(data, files[[1]])
  utils::write.csv(data, files[[2]], row.names = FALSE)
  utils::write.csv2(data, files[[3]], row.names = FALSE, na = "")
  before <- list.files(tempdir())
  for (file in files) expect_equal(tidy(fit_scorecard(y ~ ., file)), expected)
  expect_refusal(fit_scorecard(typo ~ ., files[[1]]), "absent")
  expect_refusal(fit_scorecard(y ~ ., file.path(folder, "absent.csv")), "file")
  expect_identical(list.files(tempdir()), before)
})

test_that("an untidy CSV file gives the clean result, or names the cause", {
  skip_if_not_installed("duckdb")
  path <- withr::local_tempfile(fileext = ".csv")
  fit <- function(...) {
    writeLines(c(...), path)
    fit_recipe(~., path, impute_missing(), scale_columns())
  }
  rows <- paste0(1:30, ".5,", c("a", "b"))
  expect_equal(fit("x,g", sub(",", " , ", rows), ",", " , "), fit("x,g", rows))
  expect_refusal(fit("Loans,", "x,g", rows), "ambiguous", "title")
  expect_refusal(fit("x,g", rows, "#DIV/0!,a"), "ambiguous", "DIV")
  expect_refusal(fit("x;g", paste0(1:30, ",234;a")), "ambiguous", "thousands")
})
