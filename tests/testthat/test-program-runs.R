data <- noise_table()[c("y", "shop")]
rec <- shop_recipe(data)
folded <- shop_codes(rec, data, training = TRUE)

test_that("batches of a table of one category are known by their order", {
  batches <- split(data["shop"], rep(1:40, each = 30))
  expect_identical(unlist(lapply(batches, shop_codes, recipe = rec), use.names = FALSE), folded)
})

test_that("so is the table in the middle of a long one", {
  fresh <- noise_table(4000, seed = 2)[c("y", "shop")]
  full <- shop_codes(rec, fresh, training = FALSE)
  expect_identical(shop_codes(rec, rbind(fresh, data, fresh)), c(full, folded, full))
})

test_that("rows in their order are known whatever became of the other columns", {
  data <- noise_table()
  rec <- shop_recipe(data)
  changed <- transform(data, amount = log(amount), age = age + 1, y = NULL)
  expect_identical(shop_codes(rec, changed), shop_codes(rec, data))
})

test_that("an order that a fresh table would share is not kept", {
  for (shop in list(sort(data$shop), rep_len(unique(data$shop), 1200), paste(1:1200))) {
    expect_null(take_sequence(list(shop = shop), 1200))
  }
})
