test_that("a last row of totals goes only if it adds up", {
  rows <- c("id;amount", "1;12,5", "2;1 250,25")
  totals <- c("Total;1 262,75", "GRAND TOTAL:;1262,8", "\u0418\u0442\u043e\u0433\u043e;1262,75")
  for (total in totals) {
    expect_message(data <- read_lines(rows, total), "sums the others")
    expect_identical(data, read_lines(rows))
  }
  expect_message(data <- read_lines("firm,sales", "BP,1", "Eni,2", "Total,7"), "so it stays")
  expect_identical(data$firm, c("BP", "Eni", "Total"))
  expect_identical(expect_silent(read_lines("firm,sales", "A,1", "B,2", "C,3"))$sales, 1:3)
})
