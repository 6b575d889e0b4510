awkward_card <- function() {
  withr::local_seed(5)
  data <- data.frame(code = sample(c("007", "=1+1", "a\tb"), 600, TRUE), x = stats::runif(600))
  data$y <- stats::rbinom(600, 1, stats::plogis(2 * (data$code == "007") - 3 * data$x))
  fit_scorecard(y ~ ., data, bin_woe(x, cuts = c(1 / 3, 0.5)))
}

test_that("tabs and compression change nothing else", {
  folder <- withr::local_tempdir()
  card <- awkward_card()
  for (name in c("a.csv", "b.tsv.gz")) write_card(card, file.path(folder, name))
  read <- function(name, sep) unname(utils::read.csv(file.path(folder, name), FALSE, sep)[-1, ])
  expect_identical(readBin(file.path(folder, "b.tsv.gz"), "raw", 2), as.raw(c(0x1f, 0x8b)))
  expect_identical(read("b.tsv.gz", "\t"), read("a.csv", ","))
  expect_identical(read("b-tests.tsv.gz", "\t"), read("a-tests.csv", ","))
})

test_that("an Excel file keeps text as text, and every digit of a cut", {
  skip_if_not_installed("openxlsx")
  skip_if_not_installed("readxl")
  folder <- withr::local_tempdir()
  card <- awkward_card()
  write_card(card, file.path(folder, "card.xlsx"))
  read <- function(name) readxl::read_excel(file.path(folder, name), col_types = "list")
  numbers <- function(cells) vapply(cells, as.double, 0)
  cases <- read("card.xlsx")
  expect_true(all(c("007", "=1+1", "a\tb") %in% unlist(cases$level)))
  expect_true(all(vapply(cases$points, is.double, TRUE)))
  expect_true(all(c(1 / 3, 0.5, Inf) %in% numbers(cases$upper)))
  expect_identical(numbers(read("card-tests.xlsx")$x), card_test_rows(card)$x)
  expect_refusal(write_sheet(list(a = "x\001"), file.path(folder, "b.xlsx"), NULL), "file")
})
