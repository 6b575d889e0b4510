withr::local_seed(5)

x <- data.frame(a = rnorm(400), b = rnorm(400), g = sample(c("u", "v", "w"), 400, TRUE))
links <- cbind(0, 2 * x$a, x$b - x$a, 1.5 * (x$g == "v"))
y <- factor(max.col(links - log(rexp(1600))))
weights <- runif(400, 0.5, 3)

test_that("several classes get the multinomial model of nnet", {
  skip_if_not_installed("nnet")
  reference <- nnet::multinom(y ~ ., x, weights, trace = FALSE, reltol = 1e-14, maxit = 1000)
  ours <- model_linear(x, y, weights)(x)
  expect_equal(ours, fitted(reference), tolerance = 1e-5, ignore_attr = TRUE)
  expect_equal(unname(colSums(coef(fit_model(y ~ ., cbind(x, y))))), double(5))
})

test_that("its penalties are glmnet's, on any scale of the weights", {
  ours <- function(weights) model_linear(x[1:2], y, weights, l1 = 0.02, l2 = 0.02)(x)
  expect_equal(ours(sampling_weights(weights * 1000)), ours(weights))
  skip_if_not_installed("glmnet")
  numbers <- as.matrix(x[1:2])
  reference <- glmnet::glmnet(numbers, y, "multinomial", weights, alpha = 0.5, lambda = 0.04)
  expected <- predict(reference, numbers, type = "response")[, , 1]
  expect_equal(ours(weights), expected, tolerance = 1e-3, ignore_attr = TRUE)
})

test_that("classes that are taken in turn come to the same fit", {
  design <- linear_design(x, linear_layout(x, weights))
  for (l2 in c(0, 20)) {
    penalties <- list(double(5), c(0, rep(l2, 4)))
    expect_equal(
      solve_softmax(design, y, weights, penalties, most_joint = 0),
      solve_softmax(design, y, weights, penalties),
      tolerance = 0.02
    )
  }
})

test_that("separated classes, empty ones and far rows get probabilities", {
  for (classes in list(c(levels(iris$Species), "none"), rev(levels(iris$Species)))) {
    predictor <- model_linear(iris[1:4], factor(iris$Species, classes))
    expect_gt(mean(classes[max.col(predictor(iris))] == iris$Species), 0.97)
    expect_equal(rowSums(predictor(iris[1:4] * 1e4)), rep(1, 150))
  }
})
