test_that("the plot has a panel for each term, with its shape, its errors and its rows", {
  withr::local_seed(1)
  data <- data.frame(
    x = c(NA, runif(799)), g = sample(c("a", "b"), 800, TRUE), day = as.Date("2024-01-01") + 1:800
  )
  data$y <- or_else(data$x, 0) * (1 + 3 * (data$g == "a")) + 1:800 / 400 + rnorm(800, sd = 0.2)
  fit <- fit_model(y ~ ., data, model = model_additive)
  plot <- plot(fit)
  expect_setequal(levels(plot$data$panel), tidy(fit)$term)
  expect_no_warning(ggplot2::ggplot_build(plot))
  shapes <- tidy(fit, detail = "shapes")
  expect_identical(plot$data$effect[plot$data$panel == "g"], shapes$effect[shapes$term == "g"])
  expect_setequal(
    levels(plot(fit, columns = x)$data$panel), grep("x", tidy(fit)$term, value = TRUE)
  )
  expect_true(all(c("Effects", "Terms") %in% names(report_sections(fit)$Model)))
})
