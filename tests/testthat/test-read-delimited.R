test_that("rows are never lost in silence, and bad bytes name the argument", {
  expect_refusal(read_lines("a,b", rep("1,2", 5), "3,4,5"), "file", "Row 6")
  expect_refusal(read_lines("a,b", rep("1,2", 5000), "3,4,5,6,7", rep("1,2", 5000)), "file")
  expect_message(read_lines("a,b,c", "1,2,3", "4,5"), "fewer cells")
  expect_message(read_lines("a,b,c", rep("1,2,3", 5000), "4,\"5,6\""), "1 row had fewer.*5,6")
  expect_silent(read_lines("a,b,c", rep("1,2,", 5000), "", "4,\"two\nlines\","))
  expect_message(expect_named(read_lines(",", "1,2", options = list(skip = 0)), c("V1", "V2")))
  expect_message(expect_named(read_lines(",a,a", "r,1,2"), c("V1", "a", "a_1")), "a_1")
  expect_refusal(read_lines("a", "\u0432", to = "windows-1251"), "encoding", "encoding")
  expect_refusal(read_lines(""), "empty")
  expect_identical(dim(read_lines("a,b")), c(0L, 2L))
})

test_that("look-alike separators, headers, quotes and years do not mislead", {
  expect_named(
    read_lines("id,path,amount", paste0(1:30, ",Books|Art,", 1:30)), c("id", "path", "amount")
  )
  expect_identical(nrow(suppressMessages(read_lines("name,,city", rep("Ann,x,Paris", 50)))), 50L)
  expect_identical(read_lines("a,b", "1,{\"k\":\"\"}")$b, "{\"k\":\"\"}")
  expect_message(read_lines("day", "24-03-15", "23-01-28"), "year")
  expect_identical(
    read_lines("day", "24-03-15", options = list(dates = "ymd"))$day, as.Date("2024-03-15")
  )
})
