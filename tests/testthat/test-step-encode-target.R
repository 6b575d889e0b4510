test_that("the worked examples hold", {
  codes <- function(smoothing) {
    rec <- fit_recipe(y ~ x, t9, encode_target(smoothing = smoothing))
    apply_to(rec, data.frame(x = c("A", "B", "C", "D", NA)))$x
  }
  expect_equal(codes(0), c(3 / 4, 2 / 3, 1, 7 / 9, 7 / 9))
  expect_equal(codes(2)[1:3], c(0.759259, 0.711111, 0.888889), tolerance = 1e-6)

  r15 <- data.frame(
    x = strsplit("MMPMPPPPMMSSSSS", "")[[1]], y = c(0, 1, 1, 0, 1, 1, 1, 0, 1, 0, 0, 0, 0, 1, 0),
    fold = c(1, 5, 1, 3, 4, 4, 3, 1, 2, 5, 2, 3, 2, 5, 4)
  )
  rec <- fit_recipe(y ~ ., r15, encode_target(smoothing = 0, folds = fold))
  expect_equal(
    predict(rec, r15, training = TRUE)$x * 12, c(6, 4, 12, 6, 8, 8, 9, 12, 3, 4, 4, 3, 4, 0, 3)
  )
})

test_that("the shrinkage is that of a random-effects model", {
  withr::local_seed(1)
  data <- data.frame(x = paste(rep(1:40, 12)), y = rnorm(40) + rnorm(480, 1e6))
  squares <- anova(lm(y - 1e6 ~ x, data))[["Mean Sq"]]
  m <- squares[[2]] / ((squares[[1]] - squares[[2]]) / 12)
  table <- step_table(data, encode_target())
  expect_equal(table$smoothing, rep(m, 40))
  means <- unname(c(tapply(data$y, data$x, mean)[table$level]))
  expect_equal(table$code - 1e6, (12 * means + m * mean(data$y)) / (12 + m) - 1e6)
})

test_that("nothing in a row's code depends on its own outcome", {
  data <- mixed_table(300)
  codes <- function(y) {
    data$y <- y
    rec <- fit_recipe(y ~ job + region, data, encode_target())
    as.matrix(predict(rec, data, training = TRUE)[rec$outputs])
  }
  classes <- letters[1 + data$age %% 3]
  for (row in c(1, 77, 300)) {
    flipped <- codes(replace(data$y, row, 1 - data$y[[row]]))
    expect_identical(flipped[row, ], codes(data$y)[row, ])
    expect_false(identical(flipped, codes(data$y)))
    expect_equal(codes(replace(data$score, row, 1e9))[row, ], codes(data$score)[row, ])
    other <- setdiff(classes, classes[[row]])[[1]]
    expect_identical(codes(replace(classes, row, other))[row, ], codes(classes)[row, ])
  }
})

test_that("codes of noise do not separate the training classes", {
  data <- withr::with_seed(1, data.frame(x = paste(sample(800, 4000, TRUE)), y = runif(4000) < 0.4))
  rec <- fit_recipe(y ~ x, data, encode_target())
  folded <- suppressMessages(predict(rec, data))$x
  expect_lt(abs(metric_auc(data$y, folded) - 0.5), 0.04)
  expect_lt(abs(metric_auc(data$y, ave(data$y, folded)) - 0.5), 0.15)
  expect_gt(metric_auc(data$y, apply_to(rec, data)$x), 0.7)
})

test_that("missing has its own code, and unseen levels the prior", {
  data <- data.frame(x = rep(c("a", "b", NA), each = 2), y = c(1, 2, 3, 4, 9, 11))
  rec <- fit_recipe(y ~ x, data, encode_target(smoothing = 0))
  expect_equal(apply_to(rec, data.frame(x = c("z", NA)))$x, c(5, 10))
})

test_that("several classes give a column each", {
  data <- transform(iris[5], x = ifelse(iris$Sepal.Width > 3, "wide", "narrow"))
  rec <- fit_recipe(Species ~ x, data, encode_target(smoothing = 0))
  codes <- predict(rec, data.frame(x = c("narrow", "wide")))
  expect_named(codes, paste0("x_", levels(iris$Species)))
  expect_equal(unlist(codes, use.names = FALSE), c(prop.table(table(data$x, data$Species), 1)))
})

test_that("folds are even, follow the seed, and keep groups together", {
  expect_identical(tabulate(deal_folds_cpp(NULL, 1000, 5, 1)), rep(200L, 5))
  expect_lt(mean(deal_folds_cpp(NULL, 1000, 5, 1) == deal_folds_cpp(NULL, 1000, 5, 2)), 0.3)
  data <- data.frame(x = paste(rep(1:50, 4)), y = rep(1:50, 4))
  for (client in list(data$x, data$y * 10)) {
    data$client <- client
    rec <- fit_recipe(y ~ x, data, encode_target(smoothing = 0, group = client))
    expect_length(unique(predict(rec, data, training = TRUE)$x), 5)
  }
})

test_that("bad folds and derived columns are refused", {
  data <- transform(mixed_table(), one = 1, gaps = c(NA, 1:2))
  expect_refusal(step_table(data, encode_target(folds = 1)), "argument", "folds")
  expect_refusal(step_table(data, encode_target(folds = data$age)), "argument", "column's name")
  expect_refusal(step_table(data, encode_target(folds = one)), "folds", "one fold")
  expect_refusal(step_table(data, encode_target(folds = gaps)), "folds", "gaps")
  expect_refusal(step_table(data, encode_target(folds = score)), "limit", "group")
  expect_refusal(step_table(data, encode_target(folds = "y")), "leak")
  expect_refusal(fit_recipe(y ~ ., data, merge_chaid(), merge_rare(), encode_target()), "leak")
  partly <- fit_recipe(y ~ ., data, merge_chaid(job), encode_target())
  expect_identical(unique(tidy(partly, 2)$column), c("region", "grade", "owner"))
})

test_that("the target encoder's schemes and smoothings match the worked examples", {
  p <- 7 / 9
  expect_equal(
    trained(encode_target(scheme = "leave_one_out", smoothing = 0)) * 6,
    c(4, 6, 4, 4, 3, 3, 6, 6, 6)
  )
  expect_equal(
    coded(encode_target(sigmoid = c(3, 0.25))), c(0.750500, 0.722222, 0.781775, p),
    tolerance = 1e-6
  )
  school <- encode_target(sigmoid = c(2, 0.25), scheme = "none", smooth_new = FALSE)
  expect_equal(trained(school)[c(1, 5, 9)], c(0.750009, 0.668665, 0.888889), tolerance = 1e-6)
  expect_equal(coded(school), c(3 / 4, 2 / 3, 1, p))
  visit <- c(4, 5, 7, 3, 9, 1, 2, 6, 8)
  ordered <- function(..., data = t9) {
    trained(
      encode_target(scheme = "ordered", shuffle = FALSE, ...), data
    )
  }
  expect_equal(
    ordered(smoothing = 0, data = t9[visit, ])[order(visit)], c(1, 1, 1, p, p, 0.5, 1, 1, p)
  )
  expect_equal(
    ordered(smoothing = 1)[1:4], c(0.777778, 0.888889, 0.592593, 0.694444),
    tolerance = 1e-6
  )
  expect_equal(ordered(smoothing = 1, prior = 0.05)[1:5], c(0.05, 0.525, 0.35, 0.5125, 0.05))
  noise <- trained(encode_target(noise = 0.01)) - trained(encode_target())
  expect_true(all(abs(noise) <= 0.01, noise != 0))

  folded <- data.frame(
    x = rep(c("A", "B", "C"), c(9, 8, 3)), y = c(
      1, 1, 1, 1, 0, 1, 0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1
    ),
    fold = c(0, 0, 0, 0, 0, 0, 1, 1, 2, 0, 0, 1, 1, 1, 1, 1, 2, 0, 1, 2)
  )
  blended <- trained(encode_target(sigmoid = c(20, 10), prior = 0.55, folds = fold), folded)
  expect_equal(
    blended[c(1, 7, 9, 10, 20)], c(0.568021, 0.615779, 0.596295, 0.507140, 0.471982),
    tolerance = 1e-6
  )
})

test_that("row-by-row codes reach later steps, and survive a file", {
  data <- mixed_table()
  rec <- fit_recipe(score ~ job, data, encode_target(scheme = "ordered"), scale_columns())
  expect_equal(sd(suppressMessages(predict(rec, data))$job), 1)
  path <- withr::local_tempfile()
  write_recipe(rec, path)
  expect_identical(read_recipe(path), rec)
  expect_refusal(suppressMessages(predict(rec, data["job"])), "absent", "score")
})

test_that("after undersampling, codes are the sample's own with their odds corrected", {
  data <- undersampled()
  for (step in list(encode_target(), encode_target(smoothing = 12))) {
    own <- tidy(fit_recipe(y ~ shop, data, step), 1)
    weighted <- tidy(fit_recipe(y ~ shop, data, step, weights = w), 1)
    expect_equal(qlogis(weighted$code), qlogis(own$code) - log(40))
    expect_equal(weighted$smoothing, own$smoothing)
  }
})

test_that("the commonest levels can have dummies, and then one code in every fold", {
  withr::local_seed(6)
  data <- data.frame(x = sample(rep(letters[1:4], c(200, 50, 150, 50))))
  data$y <- match(data$x, letters) + rnorm(450)
  result <- predict(fit_recipe(y ~ x, data, encode_target(dummies = 3)), data)
  expect_setequal(names(result), c("x", "x_a", "x_c", "y"))
  expect_identical(result$x_c, as.double(data$x == "c"))
  is_common <- data$x %in% c("a", "c")
  expect_equal(result$x[is_common], rep(mean(data$y), 350))
  plain <- predict(fit_recipe(y ~ x, data, encode_target()), data)
  expect_identical(result$x[!is_common], plain$x[!is_common])
})
