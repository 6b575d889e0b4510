additive_loans <- function() {
  data <- portfolio(3000)
  data$y <- ifelse(data$age > 55 & data$job %in% data$job[[1]], 1L, data$y)
  list(data = data, fit = fit_model(y ~ ., data, model = model_additive))
}

test_that("a row's terms add up to its log odds, and tidy() ranks them by their spread", {
  loans <- additive_loans()
  terms <- predict(loans$fit, loans$data, type = "terms")
  expect_equal(unname(rowSums(terms)), qlogis(predict(loans$fit, loans$data)))
  ranked <- tidy(loans$fit)
  expect_false(all(is.na(ranked$with)))
  expect_equal(ranked$effect, unname(vapply(terms[ranked$term], sd, 0)), tolerance = 0.1)
  expect_false(is.unsorted(-ranked$effect))
  expect_refusal(predict(fit_model(mpg ~ wt, mtcars), mtcars, type = "terms"), "model")
  expect_refusal(coef(loans$fit), "model", "shapes")
})

test_that("the model is the same from JSON", {
  loans <- additive_loans()
  path <- withr::local_tempfile(fileext = ".json")
  write_recipe(loans$fit, path)
  expect_identical(read_recipe(path), loans$fit)
})

for_each_dialect("an additive model and its terms are the same as SQL", function(dialect) {
  loans <- additive_loans()
  new <- cbind(row = 1:200, new_applicants())
  expected <- suppressMessages(predict(loans$fit, new))
  lazy <- as_lazy(new, dialect)
  scores <- dplyr::collect(predict(loans$fit, lazy, keep = "row"))
  expect_equal(scores$probability[order(scores$row)], expected, tolerance = 1e-10)
  terms <- as.data.frame(dplyr::collect(predict(loans$fit, lazy, keep = "row", type = "terms")))
  expect_equal(unname(rowSums(terms[order(terms$row), -1])), qlogis(expected), tolerance = 1e-10)
})

test_that("two standard errors cover a shape about 95% of the time", {
  withr::local_seed(1)
  covered <- replicate(25, {
    x <- data.frame(a = runif(500, 0, 6), g = sample(letters[1:12], 500, TRUE))
    effects <- rlang::set_names(rnorm(12, sd = 0.5), letters[1:12])
    y <- sin(x$a) + effects[x$g] + rnorm(500)
    shapes <- built_in_of(model_additive(x, unname(y), pairs = 0))$shapes
    truth <- or_else(sin(shapes$x) - mean(sin(x$a)), effects[shapes$level] - mean(effects[x$g]))
    tapply(abs(shapes$effect - truth) < 2 * shapes$error, shapes$term, mean)
  })
  expect_true(all(rowMeans(covered) > 0.9 & rowMeans(covered) < 0.995))
})
