data <- export_table()
card <- export_card(data)
rows <- card_test_rows(card)

test_that("the test rows reach every bin and both sides of every cut", {
  bins <- monitor(card, rows)$bins
  expect_identical(bins$n[bins$training_share > 0 & bins$n == 0], double())
  for (op in Filter(function(op) op$type == "cut", card$recipe$program$ops)) {
    values <- sort(unique(rows[[op$input]]))
    expect_equal(values[match(op$cuts, values) + 1], op$cuts, tolerance = 1e-15)
  }
  expect_true(all(c(hostile_levels, NA) %in% rows[[names(data)[[5]]]]))
  expect_type(rows$owner, "logical")
})
