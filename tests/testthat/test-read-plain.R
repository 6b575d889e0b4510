test_that("a value far down a file counts as it would at the top", {
  withr::local_options(prepline.quiet = TRUE)
  cases <- list(
    c("12", "007"), c("12", "12345678901234567"), c("12", "3000000000"), c("12", "2.5"),
    c("12", "#N/A"), c("12", "n/a"), c("2.5", "#DIV/0!"), c("2.5", "12345678901234567"),
    c("2.5", "01.5"), c("2.5", "1.#INF"), c("2.5", "HQ"), c("1.250", "1.250,5"),
    c("2024-03-01 10:00:00", "2024-03-01T23:30:00-05:00"), c("2024-03-01 10:00:00", "24-03-15"),
    c("2024-03-01 10:00:00", "2024-02-30 10:00:00")
  )
  names(cases) <- paste0("x", seq_along(cases))
  lines <- function(rows) {
    cells <- lapply(cases, `[`, rows)
    c(paste(names(cases), collapse = ";"), do.call(paste, c(cells, sep = ";")))
  }
  short <- read_lines(lines(1:2), options = list(header = TRUE))
  rows <- c(rep(1, 1500), 2, 1)
  path <- local_lines(lines(rows))
  expect_identical(read_data(path), take_rows(short, rows))
  expect_identical(short$x1, c("12", "007"))
  expect_identical(short$x8, c("2.5", "12345678901234567"))
  expect_identical(format(short$x13[[2]], "%F"), "2024-03-01")
  skip_if_not_installed("duckdb")
  expect_identical(as.list(read_as_large(path))[-13], as.list(read_data(path))[-13])
})

test_that("a plain column settles the decimal mark of the others", {
  data <- read_lines("rate;sum", rep("0,25;1.250", 1500))
  expect_identical(data[1500, ], data.frame(rate = 0.25, sum = 1250L, row.names = 1500L))
})
