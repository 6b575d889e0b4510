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
