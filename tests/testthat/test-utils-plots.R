test_that("a plot of many columns shows the largest, and says so", {
  plot <- plot_columns(data.frame(column = paste0("x", 1:50)), 1:50, "Size")
  expect_draws(plot)
  expect_identical(plot$data$column, paste0("x", 50:21))
  expect_identical(plot$labels$caption, "The top 30 of 50 columns.")
  panels <- in_panels(data.frame(column = letters))
  expect_identical(levels(panels$panel), letters[1:12])
  expect_match(attr(panels, "caption"), "first 12 of 26")
})

test_that("axes are short, and a thinned curve keeps its ends", {
  expect_identical(short_labels(c(0, 5e5, 1.5e6)), c("0", "0.5M", "1.5M"))
  rows <- thinned_rows(rep(1:2, c(9000, 3)))
  expect_identical(rows[c(1, 2000:2003)], c(1L, 9000:9003))
})
