test_that("an outside table may have 64-bit keys and values, and lists and matrices besides", {
  ledger <- keyed_sales()
  ledger$paid <- bit64::as.integer64(ledger$y) * 1000000000L
  ledger$grid <- matrix(1:120, 60)
  ledger$parts <- as.list(1:60)
  rows <- ledger[59:60, c("shop", "day")]
  step <- add_aggregates(ledger, total = sum(paid), by = shop, time = day, cutoff = day)
  rec <- fit_recipe(~day, rows, step)
  expect_identical(predict(rec, rows)$total, c(sum(seq(1, 57, 2)), sum(seq(2, 58, 2))) * 1e9)
  expect_identical(predict(rec, rows, tables = ledger[1:4, ])$total, c(4e9, 6e9))
  expect_identical(round_trip(rec), rec)
  expect_refusal(predict(rec, rows, tables = transform(ledger[1:5], day = 1)), "type", "day")
})
