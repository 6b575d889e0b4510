test_that("a sparse table's p-value is that of shuffling, where the plain chi-square's is not", {
  withr::local_seed(1)
  sizes <- c(rep(2, 150), rep(50, 10))
  tables <- r2dtable(2000, sizes, c(770, 30))
  p <- exp(vapply(tables, sparse_table_log_p, 0))
  plain <- vapply(tables, function(x) suppressWarnings(chisq.test(x)$p.value), 0)
  expect_near(mean(p < 0.05), 0.05, 0.02)
  expect_gt(mean(plain < 0.05), 0.12)
  dense <- cbind(c(900, 870, 930), c(500, 560, 480))
  expect_near(sparse_table_log_p(dense), log(chisq.test(dense)$p.value), 0.01)
})

test_that("with one place to cut, the test is the plain one", {
  counts <- rbind(c(40, 10), c(25, 25))
  expected <- anova(glm(counts ~ c(0, 1), binomial), test = "Chisq")[2, 5]
  expect_equal(best_cut_log_p(counts, list(type = "binary"), 0.5), log(expected))
  sums <- with(sleep, rowsum(cbind(1, extra, extra^2), group))
  expected <- t.test(extra ~ group, sleep, var.equal = TRUE)$p.value
  expect_equal(best_cut_log_p(sums, list(type = "numeric"), 0.5), log(expected))
})
