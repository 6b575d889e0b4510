test_that("blank lines and comments above the header cost no row", {
  expected <- data.frame(id = 1:3, sum = c(10L, 20L, 30L))
  rows <- c("id,sum", "1,10", "2,20", "3,30")
  for (above in list(" ", c("", "\t", ""), "# by Ann, March", c("# a \"b", "#c,d,e", ""))) {
    expect_identical(suppressMessages(read_lines(above, rows)), expected)
  }
  expect_message(read_lines("# by Ann, March", rows), "by Ann")
  expect_identical(read_lines("# a", "", "b", rows, options = list(skip = 2)), expected)
  expect_named(read_lines("#,name", "1,Ann", "2,Bo"), c("#", "name"))
  expect_message(expect_named(read_lines("# a", "# of loans,town", "4,Rome"), c("# of loans", "town")))
})

test_that("a first row of data is kept, and a row of years is a header", {
  expect_message(data <- read_lines("Ann,2.5,2024-01-05", "Bo,3,2024-02-06"), "looks like data")
  expect_identical(data[1:2], data.frame(V1 = c("Ann", "Bo"), V2 = c(2.5, 3)))
  expect_named(read_lines("town,2019,2021", "Rome,5,7"), c("town", "2019", "2021"))
  expect_named(read_lines("0,1,2", "8,5,7"), c("0", "1", "2"))
  expect_named(read_lines("town,2024-01-31", "Rome,5"), c("town", "2024-01-31"))
  expect_named(read_lines("4,1", "8,5", options = list(header = TRUE)), c("4", "1"))
  expect_identical(read_lines("a,b", "c,d", options = list(header = FALSE))$V1, c("a", "c"))
})
