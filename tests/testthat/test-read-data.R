test_that("a file as people save it gives the clean table", {
  plain <- c(
    "id,amount,n,day,name", "007,1250.5,1,2024-03-15,\"caf\u00e9, \"\"le\"\"\"",
    "12,,2000,2024-01-02,",
    "3,-3,3,,b"
  )
  european <- c(
    "\ufeffLoans;;;;", "", "Printed;15.03.2024;;;", " id ; amount ;n;day;name;",
    "007; 1\u00a0250,5 ;1;15.03.2024;\"caf\u00e9, \"\"le\"\"\";", ";;;;;",
    "12;n/a;2.000;02.01.24;;", "   ",
    "3;-3;3;-; b;"
  )
  tabbed <- c(
    "id\tamount\tn\tday\tname", "007\t1,250.5\t1\tMarch 15, 2024\t\"caf\u00e9, \"\"le\"\"\"",
    "12\t#DIV/0!\t2,000\t2-Jan-24\tNA", "3\t-3\t3\t\tb"
  )
  expect_identical(expect_silent(read_lines(plain)), clean)
  expect_identical(read_lines(plain, eol = "\r"), clean)
  expect_identical(read_lines(tabbed, eol = "\r\n"), clean)
  expect_identical(read_lines(plain, to = "UTF-16", options = list(encoding = "UTF-16")), clean)
  expect_match(capture_messages(result <- read_lines(european)), "Loans|empty row")
  expect_identical(result, clean)
})

test_that("every real file reads as a plain reader with the right options does", {
  files <- list.files(shared_path("data"), "csv$", full.names = TRUE)
  for (file in files) {
    is_cyrillic <- grepl("DiffDates|Visualizations|Flats", file)
    has_header <- basename(file) != "adult.csv"
    said <- capture_messages(ours <- read_data(file, if (is_cyrillic) "windows-1251" else "UTF-8"))
    expect_length(said, if (has_header) 0 else 1)
    theirs <- utils::read.csv(
      file, has_header,
      sep = if (grepl(";", readLines(file, 1), useBytes = TRUE)) ";" else ",",
      na.strings = c("", "NA"),
      dec = if (grepl("bankloan|Verizon", file)) "," else ".", check.names = FALSE,
      strip.white = TRUE,
      fileEncoding = if (is_cyrillic) "windows-1251" else "UTF-8-BOM"
    )
    is_time <- column_kinds(ours) == "time"
    expect_equal(ours[!is_time], theirs[!is_time], info = basename(file))
    expect_false(anyNA(ours[is_time]))
  }
  dates <- read_data(shared_path("data", "DiffDates.csv"), "windows-1251")
  expected <- as.Date(c("2009-10-01", "2008-12-09", "2012-11-01", "2016-12-15", "2014-03-11"))
  for (column in dates[-7]) expect_identical(as.Date(column), expected)
  expect_identical(format(dates[[7]][[1]], "%F"), "2017-04-18")
})
