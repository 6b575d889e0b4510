t9 <- data.frame(
  x = rep(c("A", "B", "C"), c(4, 3, 2)), age = c("old", "yng")[c(1, 1, 2, 2, 1, 1, 2, 1, 1)],
  y = c(1, 0, 1, 1, 1, 1, 0, 1, 1)
)
coded <- function(step, x = c("A", "B", "C", "D"), data = t9) {
  unname(drop(apply_to(fit_recipe(y ~ x, data, step), data.frame(x = x), as = "matrix")))
}
trained <- function(step, data = t9) predict(fit_recipe(y ~ x, data, step), data, training = TRUE)$x

test_that("effect, ordinal and binary codes match the worked examples", {
  expect_equal(coded(encode_dummy(method = "effect")), unname(rbind(contr.sum(3), 0)))
  cities <- data.frame(x = c("Paris", "Moscow", "Moscow", NA, "Tokyo"), y = 0)
  expect_identical(coded(encode_ordinal(start = 0), cities$x, cities), c(1, 0, 0, 3, 2))
  expect_identical(
    coded(encode_ordinal(order = "appearance"), data = t9[c(5, 1, 8), ]), c(2, 1, 3, 0)
  )
  expect_identical(coded(encode_ordinal(levels = c("C", "D", "B", "A"))), c(4, 3, 1, 2))
  expect_refusal(coded(encode_ordinal(levels = "A")), "argument", "`x`")
  expect_identical(coded(encode_ordinal(order = "outcome", start = 0)), c(1, 0, 2, 1.5))
  joint <- fit_recipe(y ~ ., t9, encode_ordinal(order = "frequency", min_count = 2, combine = TRUE))
  expect_identical(predict(joint, t9)$x_age, c(1, 1, 2, 2, 3, 3, 0, 4, 4))
  bits <- coded(encode_binary(), LETTERS[1:7], data.frame(x = LETTERS[1:6], y = 0))
  expect_equal(c(bits %*% c(4, 2, 1)), c(1:6, 0))
})

test_that("places by outcome do not leak", {
  data <- withr::with_seed(1, data.frame(x = paste(sample(800, 4000, TRUE)), y = runif(4000) < 0.4))
  expect_lt(abs(metric_auc(data$y, trained(encode_ordinal(order = "outcome"), data)) - 0.5), 0.04)
})

test_that("frequency and hash codes match the worked examples", {
  expect_equal(coded(encode_frequency()), c(4, 3, 2, 1) / 9)
  expect_equal(coded(encode_frequency(threshold = 0.3, unseen = 1)), c(4 / 9, 3 / 9, -1, 1))
  ratios <- coded(encode_frequency(method = "count", jitter = 0.01))[1:3] / 4:2
  expect_true(all(abs(ratios - 1) < 0.01, ratios != 1))
  joint <- fit_recipe(y ~ ., t9, encode_frequency(method = "count", combine = TRUE))
  expect_identical(predict(joint, t9)$x_age, c(2, 2, 2, 2, 2, 2, 1, 2, 2))
  expect_identical(max.col(coded(encode_hash(), LETTERS[1:6])) - 1, c(1, 1, 7, 5, 2, 2))
  expect_identical(
    rowSums(predict(fit_recipe(y ~ ., t9, encode_hash()), t9, as = "matrix")), rep(2, 9)
  )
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

test_that("level binning and bundling match the worked examples", {
  groups <- step_table(data.frame(x = LETTERS[1:7]), merge_sorted(max_levels = 4), ~x)$group
  expect_identical(unique(groups), c("A, B", "C, D", "E, F", "G"))
  data <- data.frame(a = c(1, 0, 0, 2, 0), b = c(0, 2, 0, 0, 1), c = c(1, 0, 0, 0, 1))
  expect_identical(
    predict(fit_recipe(~., data, bundle_columns()), data),
    data.frame(bundle_1 = c(1, 5, 0, 2, 4), c = data$c)
  )
})

test_that("dense and sparse matrices equal the table", {
  skip_if_not_installed("Matrix")
  data <- mixed_table(30000)
  rec <- fit_recipe(y ~ ., data, encode_dummy(), scale_columns(score))
  expected <- as.matrix(predict(rec, data)[rec$outputs])
  expect_identical(predict(rec, data, as = "matrix"), expected)
  sparse <- predict(rec, data, as = "sparse")
  expect_true(methods::validObject(sparse))
  expect_identical(as.matrix(sparse), expected)
  expect_refusal(predict(fit_recipe(y ~ ., data), data, as = "matrix"), "type", "job")
  wide <- fit_recipe(~x, data.frame(x = paste(1:9000)), encode_dummy())
  expect_refusal(predict(wide, data.frame(x = rep("1", 3e5))), "limit", "sparse")
})
