test_that("components equal prcomp()'s, and clusters kmeans()'s", {
  scores <- added(iris, add_components(n = 3))
  expect_equal(
    abs(unname(as.matrix(scores))), abs(unname(prcomp(iris[1:4], scale. = TRUE)$x[, 1:3]))
  )
  unit <- sapply(iris[1:4], function(x) (x - min(x)) / diff(range(x)))
  peer <- withr::with_seed(1, kmeans(unit, 3, nstart = 20))
  result <- added(iris, add_clusters(scale = "min_max", output = c("label", "distance")))
  expect_equal(sum(apply(result[1:3], 1, min)^2), peer$tot.withinss)
  expect_identical(sum(table(result$cluster_label, peer$cluster) > 0), 3L)
  rec <- fit_recipe(
    ~., data.frame(x = c(0, 1, 9, 10)), add_clusters(k = 2, scale = "none", output = "distance")
  )
  expect_near(predict(rec, data.frame(x = 3))[-1], c(2.5, 6.5))
})

test_that("a training row is not its own neighbour", {
  points <- data.frame(x = c(0, 1, 3, 7))
  rec <- fit_recipe(~., points, add_neighbour_distance(k = 1:2, scale = "none"))
  expect_message(result <- predict(rec, points), class = "prepline_message_training")
  expect_near(result[-1], c(1, 1, 2, 4, 3, 2, 3, 6))
  expect_near(predict(rec, data.frame(x = 4))[-1], c(1, 3))
  expected <- apply(as.matrix(dist(scale(iris[1:4]))), 1, function(x) sort(x)[c(2, 5)])
  expect_near(added(iris, add_neighbour_distance(k = c(1, 4))), c(t(expected)))
})
