rows <- withr::with_seed(3, {
  prob <- plogis(rnorm(3000, -3))
  data.frame(prob, y = rbinom(3000, 1, prob), w = sample(0:3, 3000, TRUE))
})
ours <- data.frame(
  grade = c("AA", "A", "it's B", "C"), upper = c(1e-6, 0.03, 0.1, 1),
  probability = c(1e-7, 0.02, 0.035, 0.2)
)

test_that("a given scale has the Jeffreys test and the Herfindahl index of direct counts", {
  grades <- fit_grades(rows$y, rows$prob, scale = ours)
  grade <- cut(rows$prob, c(0, ours$upper))
  n <- as.vector(table(grade))
  bad <- as.vector(table(grade[rows$y == 1]))
  table <- tidy(grades)
  expect_equal(table[c("n", "events")], data.frame(n = n, events = bad))
  expect_equal(table$p_value, c(NA, pbeta(ours$probability, bad + 0.5, n - bad + 0.5)[-1]))
  expect_identical(table$rejected, c(NA, FALSE, TRUE, FALSE))
  expect_equal(grades$herfindahl, sum((n / 3000)^2))
})

test_that("a built scale has the least sum of squares of the log odds", {
  prob <- c(0.001, 0.002, 0.004, 0.02, 0.03, 0.09, 0.1, 0.4, 0.6)
  squares <- function(grade) sum((qlogis(prob) - ave(qlogis(prob), grade))^2)
  least <- min(combn(8, 3, function(last) squares(findInterval(1:9, last + 1))))
  grades <- fit_grades(rep(0:1, 45), rep(prob, 10), grades = 4)
  expect_equal(squares(predict(grades, prob)), least)
  even <- tidy(fit_grades(rows$y, rows$prob, 5, "quantile"))
  expect_equal(even$share, rep(0.2, 5), tolerance = 0.02)
  expect_equal(even$probability, even$predicted)
  expect_identical(nrow(tidy(fit_grades(0:1, c(0, 1)))), 2L)
  expect_identical(nrow(tidy(fit_grades(0:1, c(0.3, 0.3)))), 1L)
})

test_that("weights repeat rows, and a fitted scale keeps its probabilities on other rows", {
  grades <- fit_grades(rows$y, rows$prob, scale = ours[1:2], weights = rows$w)
  expect_equal(grades, fit_grades(rep(rows$y, rows$w), rep(rows$prob, rows$w), scale = ours[1:2]))
  later <- fit_grades(c(NA, rows$y[2:500]), rows$prob[1:500], scale = grades, na_rm = TRUE)
  expect_identical(tidy(later)[1:4], tidy(grades)[1:4])
  expect_equal(sum(tidy(later)$n), 499)
})

test_that("a scale that cannot be meant is refused", {
  fit <- function(scale, ...) fit_grades(rows$y, rows$prob, scale = scale, ...)
  expect_refusal(fit(ours[4:1, ]), "argument", "rise")
  expect_refusal(fit(ours[1:3, ]), "argument", "end at 1")
  expect_refusal(fit(transform(ours, probability = 100 * probability)), "argument", "limits")
  expect_refusal(fit(transform(ours, grade = "A")), "argument", "distinct")
  expect_refusal(fit(ours, grades = 3), "argument", "either")
})

test_that("a scale survives JSON, and a changed one is refused", {
  grades <- fit_grades(rows$y, rows$prob, scale = ours)
  path <- withr::local_tempfile(fileext = ".json")
  write_recipe(grades, path)
  expect_identical(read_recipe(path), grades)
  grades$table$upper[[2]] <- 0.04
  expect_refusal(write_recipe(grades, path), "damaged")
})

for_each_dialect("a scale gives in SQL what it gives in R", function(dialect) {
  grades <- fit_grades(rows$y, rows$prob, scale = ours)
  new <- data.frame(id = 1:6, pd = c(0, 0.03, 0.031, 0.1, 1, NA))
  result <- run_sql(as_sql(grades, upload(new, dialect), dialect, "id", score = "pd"), dialect)
  result <- result[order(result$id), ]
  expect_identical(result$grade, ours$grade[c(1, 2, 3, 3, 4, NA)])
  expect_equal(result$grade_probability, predict(grades, new$pd, "prob"))
}, c("duckdb", "sqlite"))
