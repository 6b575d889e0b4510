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
  for (table in list(other, other[1:3, ], other[0, ])) {
    expect_identical(expect_silent(predict(rec, table)), predict(rec, table, training = FALSE))
  }
  expect_refusal(predict(rec, other, training = TRUE), "training")
  expect_refusal(predict(rec, rbind(data, other), training = TRUE), "training")
})

test_that("a recipe that reads one column knows its rows by the others", {
  narrow <- fit_recipe(y ~ job, data, encode_target())
  whole <- predict(narrow, data, training = TRUE)$job
  expect_identical(suppressMessages(predict(narrow, data[400:2, ]))$job, whole[400:2])
})

test_that("a table of one category is known in any order by its outcome, or else refused", {
  data <- noise_table()[c("y", "shop")]
  rec <- shop_recipe(data)
  sorted <- data[order(data$shop, data$y), ]
  by_cell <- function(data) tapply(shop_codes(rec, data), paste(data$shop, data$y), sort)
  expect_identical(by_cell(sorted), by_cell(data))
  expect_refusal(predict(rec, sorted["shop"]), "training", "training = FALSE")
})

test_that("codes that are computed row by row are refused for a part of the table", {
  data <- noise_table()
  rec <- fit_recipe(y ~ ., data, encode_target(scheme = "ordered"))
  expect_refusal(predict(rec, data[1:100, ]), "training", "whole table")
})

test_that("fresh tables of many shapes are never refused", {
  withr::local_seed(1)
  for (i in 1:40) {
    size <- sample(c(20, 200), 1)
    effect <- rt(size, 2) * sample(0:1, 1)
    columns <- c("y", "shop", sample(c("rounded", "age", "id"), sample(0:2, 1)))
    draw <- function(n = 600) {
      level <- sample(size, n, TRUE, 1 / seq_len(size)^(i %% 2))
      data.frame(
        y = rbinom(n, 1, plogis(effect[level])), shop = paste0("s", level),
        rounded = round(rnorm(n), 1), age = sample(18:80, n, TRUE), id = seq_len(n)
      )[columns]
    }
    rec <- shop_recipe(draw())
    fresh <- draw()
    expect_identical(shop_codes(rec, fresh), shop_codes(rec, fresh, training = FALSE))
  }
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
  expect_identical(predict(rec, data[names(data) != "part"], training = TRUE), whole)
  expect_refusal(predict(rec, mixed_table(20, seed = 2), training = TRUE), "absent", "part")
})

test_that("later steps learn from the out-of-fold codes", {
  rec <- fit_recipe(y ~ job, data, encode_target(), scale_columns())
  expect_equal(sd(predict(rec, data, training = TRUE)$job), 1)
})
