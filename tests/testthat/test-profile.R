v <- data.frame(x = c(1, 2, 3, 4, 10))

test_that("the statistics match the worked examples and base R", {
  profile <- profile_data(transform(v, g = c("a", "b", "b", NA, "b")))
  expect_equal(
    unlist(profile[1, c("mean", "sd", "min", "q1", "median", "q3", "max", "skewness", "kurtosis")]),
    c(4, sd(v$x), quantile(v$x), 1.697056, 3.152),
    tolerance = 1e-6, ignore_attr = TRUE
  )
  expect_equal(
    as.list(profile[2, c("missing", "distinct", "mode")]), list(0.2, 2, "b"),
    ignore_attr = TRUE
  )
  expect_equal(
    unlist(profile_centers(v)[-(1:3)], use.names = FALSE),
    c(2.992556, 2.290076, 3, 3, 12.5, 10, 1.138420, 1.697056, 0.814587, -0.212, 3.152, -1.21568),
    tolerance = 1e-6
  )
})

test_that("each planted fault is found with its step, and a sound table has none", {
  data <- portfolio(2000)
  expect_identical(nrow(tidy(profile_data(data[names(data) != "debt"], outcome = y))), 0L)
  data <- transform(data,
    flat = 1, id = 1:2000, twin = age, void = NA, text = paste(age), late = y + noise / 9,
    job = replace(job, 1, "Clerk*"), age = replace(age, 1:5, -999), wild = 1 / (age - 20)
  )
  findings <- tidy(profile_data(transform(data, twin = age), outcome = y))
  expect_identical(
    stats::setNames(sub("[(].*", "", findings$step), findings$column)[c(
      "flat", "id", "void", "text", "late", "job", "age", "wild"
    )],
    c(
      flat = "drop_nzv", id = "drop_identifiers", void = "drop_missing", text = "clean_types",
      late = "drop_columns", job = "clean_strings", age = "clean_values", wild = "clip_outliers"
    )
  )
  expect_true("a copy of age" %in% findings$finding)
  expect_output(print(profile_data(iris)), "1 repeated row")
})

test_that("pairs equal cor() and a count of pairs", {
  for (method in c("pearson", "spearman", "kendall")) {
    pairs <- profile_pairs(airquality, method, min = 0)
    expected <- cor(airquality, use = "pairwise", method = method)
    expect_equal(pairs$correlation, expected[cbind(pairs$first, pairs$second)])
  }
  expect_equal(profile_pairs(cars)$p_value, cor.test(cars$speed, cars$dist)$p.value)
  agreement <- sign(outer(mtcars$cyl, mtcars$cyl, "-") * outer(mtcars$gear, mtcars$gear, "-"))
  expect_equal(
    profile_pairs(mtcars[c("cyl", "gear")], "gamma")$correlation,
    sum(agreement) / sum(abs(agreement))
  )
  expect_equal(
    profile_pairs(mtcars[c("mpg", "am")], "rank_biserial")$correlation,
    2 * diff(unname(c(tapply(rank(mtcars$mpg), mtcars$am, mean)))) / 32
  )
})

test_that("skewness under each transform matches the worked example", {
  table <- profile_skewness(package_data("Boston", "MASS")["lstat"])
  expect_equal(
    table$skewness[1:8], c(
      0.906460, 1.970703, -1.970703, -0.320232, 0.197603, -0.000042, 0.103485, 0.307391
    ),
    tolerance = 1e-5
  )
  expect_identical(table$method[table$best], "fourth_root")
})

test_that("duplicates go as in base R, and can be listed", {
  data <- mixed_table()[c("job", "region", "owner", "stuck")]
  expect_message(expect_identical(remove_duplicates(data), unique(data)), "Removed")
  expect_identical(
    suppressMessages(remove_duplicates(data, by = job)), data[!duplicated(data$job), ]
  )
  expect_identical(rownames(remove_duplicates(iris, list = TRUE)), c("102", "143"))
})

test_that("every picture draws", {
  data <- portfolio(700)
  for (type in c("distribution", "levels", "qq", "missing", "correlation")) {
    expect_draws(plot_data(data, type))
  }
  expect_draws(plot_data(data, "missing", period = opened))
  expect_equal(plot_data(v, "qq")$data$normal[4:5], c(0.485653, 1.128998), tolerance = 1e-6)
})
