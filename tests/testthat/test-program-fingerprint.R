data <- noise_table()
rec <- shop_recipe(data)

test_that("a saved fit still knows its rows, and says that it holds their keys", {
  path <- withr::local_tempfile(fileext = ".json")
  expect_message(write_recipe(rec, path), "forget_training", class = "prepline_message_rows")
  expect_identical(read_recipe(path)$program, rec$program)
  expect_identical(shop_codes(read_recipe(path), data[9:1, ]), shop_codes(rec, data)[9:1])
})

test_that("saving says when predictions need people's rows", {
  path <- withr::local_tempfile(fileext = ".json")
  near <- fit_recipe(~., cars, add_neighbour_distance())
  expect_message(write_recipe(near, path), "add_neighbour_distance", class = "prepline_message")
  expect_silent(write_recipe(fit_recipe(~., cars, scale_columns()), path))
})

test_that("a damaged record is refused", {
  rec$program$fingerprint$index$anchors <- 1:3
  expect_refusal(write_recipe(rec, withr::local_tempfile()), "damaged")
})
