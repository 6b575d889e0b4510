test_that("labels make factors, and declared missing codes are missing", {
  skip_if_not_installed("haven")
  path <- withr::local_tempfile(fileext = ".sav")
  haven::write_sav(path = path, data.frame(
    status = haven::labelled_spss(c(1, 0, 9), c(good = 0, bad = 1, refused = 9), na_values = 9),
    income = haven::labelled_spss(c(500, -2, 0), c(none = 0), na_range = c(-9, -1), label = "Pay"),
    town = c("Rome", "", "Pisa"), day = clean$day
  ))
  expect_identical(read_data(path), data.frame(
    status = factor(c("bad", "good", NA), c("good", "bad")), income = c(500, NA, 0),
    town = c("Rome", NA, "Pisa"), day = clean$day
  ))
  data <- read_data(path, types = c(status = "integer", income = "text"))
  expect_identical(data[1:2], data.frame(status = c(1L, 0L, NA), income = c("500", NA, "none")))
})

test_that("Stata's and SAS's special missing values are plain ones", {
  skip_if_not_installed("haven")
  writers <- list(.dta = haven::write_dta, .xpt = haven::write_xpt)
  for (ending in names(writers)) {
    path <- withr::local_tempfile(fileext = ending)
    tag <- if (ending == ".dta") "a" else "A"
    writers[[ending]](data.frame(x = c(1.5, haven::tagged_na(tag), 3)), path)
    expect_identical(read_data(path), data.frame(x = c(1.5, NA, 3)))
  }
  expect_refusal(read_data(local_lines("a,b", ending = ".dta")), "file")
})
