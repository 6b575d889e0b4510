test_ops(
  "a date is seconds since 1970", list(op_clock("x", "seconds", NULL)),
  data.frame(x = as.Date(c("1969-12-31", "2024-02-29", NA))), c(-1, 19782, NA) * 86400,
  damaged = list(zone = 1)
)

test_that("a time is read on its zone's wall clock, which SQL cannot do", {
  op <- op_clock("x", "seconds", "Asia/Tokyo")
  expect_identical(run_column(list(x = .POSIXct(0, "UTC")), list(op), "seconds"), 9 * 3600)
  expect_refusal(check_expressible(list(op), list(), sql_dialect("duckdb")), "dialect", "UTC")
})
