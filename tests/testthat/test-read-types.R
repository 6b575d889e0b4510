test_that("what is ambiguous stays text, with its cause, until an option settles it", {
  lines <- c("a;b", "1,234;01/10/2009", "5,678;02/11/2009")
  expect_message(result <- read_lines(lines), "thousands.*day or the month")
  expect_identical(result$a, c("1,234", "5,678"))
  settled <- read_lines(lines, options = list(decimal = ",", dates = "mdy"))
  expect_identical(
    settled, data.frame(a = c(1.234, 5.678), b = as.Date(c("2009-01-10", "2009-02-11")))
  )
  expect_message(read_lines("a,b", paste0(1:9, ",x"), "about 5,x"), "about 5")
  expect_identical(read_lines("x", "1,5", "2,25")$x, c(1.5, 2.25))
  expect_identical(read_lines("x", "1", "2", "-Inf")$x, c(1, 2, -Inf))
})

test_that("codes, long identifiers and quoted text lose nothing, however late they come", {
  result <- read_lines("a,b,c", rep("1,2,3", 1500), "012,12345678901234567890123,\"two\nlines\"")
  expect_identical(
    unlist(result[1501, ], use.names = FALSE), c("012", "12345678901234567890123", "two\nlines")
  )
  expect_identical(read_lines("a,b", "\"NA\",1", "NA,2", "FR,3")$a, c("NA", NA, "FR"))
})

test_that("times are read in their usual spellings", {
  times <- c(
    "2024-03-15T21:30:00Z", "2024/03/15 9:30 PM", "15MAR24:21:30:00", "2024-03-16 00:30+03:00"
  )
  expect_message(result <- read_lines("t", times), "another day than written")
  expect_identical(unique(result$t), as.POSIXct("2024-03-15 21:30", "UTC"))
  expect_identical(read_lines("v", "1.2.10", "1.3.11")$v, c("1.2.10", "1.3.11"))
})
