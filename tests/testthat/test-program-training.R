data <- mixed_table(2000)
rec <- fit_recipe(y ~ ., data, encode_target())

test_that("the training table gets out-of-fold codes, however it is stored", {
  expect_message(folded <- predict(rec, data), class = "prepline_message_training")
  expect_identical(expect_silent(predict(rec, data, training = TRUE)), folded)
  expect_gt(length(unique(folded$job)), length(unique(predict(rec, data, training = FALSE)$job)))
  restored <- transform(rev(data), job = factor(job), age = as.double(age), y = NULL)
  restored$score <- signif(restored$score, 15)
  expect_identical(suppressMessages(predict(rec, restored))$job, folded$job)
})

test_that("other tables get the full fit", {
  other <- mixed_table(2000, seed = 2)
  for (table in list(other, rbind(data, other), data[1:3, ])) {
    expect_identical(expect_silent(predict(rec, table)), predict(rec, table, training = FALSE))
  }
  expect_refusal(predict(rec, other, training = TRUE), "training")
})

test_that("the training table reordered or trimmed is an error", {
  expect_refusal(predict(rec, data[2000:1, ]), "training", "training = FALSE")
  expect_refusal(predict(rec, data[1:400, ]), "training")
  expect_refusal(predict(rec, stats::na.omit(data)), "training")
  narrow <- fit_recipe(y ~ job, data, encode_target())
  expect_refusal(predict(narrow, data[-1, ]), "training")
})

test_that("tables of few distinct rows are never mistaken for it", {
  coarse <- c("job", "region", "grade", "owner", "y")
  rec <- fit_recipe(y ~ ., data[coarse], encode_target())
  expect_silent(predict(rec, mixed_table(500, seed = 3)[coarse]))
})

test_that("with a fold column any training rows can be folded", {
  data$part <- letters[1 + seq_len(2000) %% 4]
  rec <- fit_recipe(y ~ ., data, encode_target(folds = part))
  whole <- predict(rec, data, training = TRUE)
  expect_identical(predict(rec, data[50:1, ], training = TRUE), whole[50:1, ])
  expect_refusal(predict(rec, data[names(data) != "part"], training = TRUE), "absent", "part")
})

test_that("later steps learn from the out-of-fold codes", {
  rec <- fit_recipe(y ~ job, data, encode_target(), scale_columns())
  expect_equal(sd(predict(rec, data, training = TRUE)$job), 1)
})
