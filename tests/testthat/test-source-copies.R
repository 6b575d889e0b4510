test_that("copies of a row share a fold, even with keys of their own", {
  copied <- noise_table(600)[rep(1:600, 3), ][shuffled_rows(1800), ]
  copied$id <- seq_len(1800)
  rec <- fit_recipe(y ~ . - id, copied, encode_target(shop, smoothing = 1))
  codes <- shop_codes(rec, copied)
  expect_true(all(tapply(codes, copied$amount, function(x) length(unique(x))) == 1))
  expect_lt(metric_auc(copied$y, codes), 0.57)
})

test_that("rows that are equal by chance are spread over the folds", {
  data <- noise_table()[c("y", "shop")]
  folds <- as.integer(shop_recipe(data)$program$fingerprint$folds[[1]])
  expect_identical(tabulate(folds), rep(240L, 5))
})

test_that("hashes find the equal rows that comparison does", {
  columns <- as.list(noise_table(15000)[c(1:15000, 1:50), ])
  for (kept in list(1:4, c(1, 2, 4))) {
    expect_identical(first_equal_rows(columns[kept], 15050), first_copies(columns[kept], 15050))
  }
})
