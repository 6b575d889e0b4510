shared_path <- function(...) {
  path <- file.path(Sys.getenv("PREPLINE_SHARED", "../../../shared"), ...)
  skip_if_not(file.exists(path), "the shared data is absent")
  path
}

read_shared <- function(name) {
  path <- shared_path("data", name)
  data.table::fread(path, na.strings = "", encoding = "UTF-8", data.table = FALSE)
}

package_data <- function(name, package) {
  skip_if(!nzchar(system.file(package = package)), paste(package, "is not installed"))
  as.data.frame(get(utils::data(list = name, package = package, envir = environment())))
}

# A table with something for every step to do.
mixed_table <- function(n = 600, seed = 1) {
  withr::local_seed(seed)
  data <- data.frame(
    amount = round(rlnorm(n, 3), 2),
    age = sample(18:70, n, TRUE),
    score = rnorm(n),
    stuck = as.numeric(seq_len(n) %% 100 == 0),
    job = sample(c("clerk", "driver", "nurse", "pilot", "\u0432\u0440\u0430\u0447"), n, TRUE,
      prob = c(0.4, 0.3, 0.2, 0.005, 0.095)
    ),
    region = factor(sample(c("west", "east", "north"), n, TRUE), c("west", "north", "east")),
    grade = ordered(sample(c("low", "mid", "top"), n, TRUE), c("low", "mid", "top")),
    owner = runif(n) < 0.4
  )
  data$twin <- data$score + rnorm(n, sd = 0.05)
  data$total <- data$age + 2 * data$score
  link <- data$score + (data$job == "driver") + 0.5 * as.integer(data$grade) - 2
  data$y <- rbinom(n, 1, plogis(link))
  for (column in c("amount", "job", "owner")) data[[column]][runif(n) < 0.08] <- NA
  data
}

# A row for each count of non-events and events by level.
from_counts <- function(x, others, events) {
  data.frame(x = rep(c(x, x), c(others, events)), y = rep(0:1, c(sum(others), sum(events))))
}

step_table <- function(data, step, formula = y ~ ., ...) {
  tidy(fit_recipe(formula, data, step, ...), 1)
}

# The full fit, without messages.
apply_to <- function(rec, data, ...) suppressMessages(predict(rec, data, training = FALSE, ...))

expect_refusal <- function(code, class, regexp = NULL) {
  error <- expect_error(code, regexp, class = paste0("prepline_error_", class))
  expect_s3_class(error, "prepline_error")
  invisible(error)
}

expect_draws <- function(plot, whole = TRUE) {
  expect_s3_class(plot, "ggplot")
  # The PDF device refuses letters that its fonts lack.
  withr::local_png(withr::local_tempfile(fileext = ".png"))
  built <- ggplot2::ggplot_build(plot)
  expect_gt(nrow(built$data[[1]]), 0)
  if (whole) expect_s3_class(ggplot2::ggplot_gtable(built), "gtable")
}

# Monthly applications whose true model is logistic in age, income, debt and job.
portfolio <- function(n = 6000, seed = 1) {
  withr::local_seed(seed)
  data <- data.frame(
    opened = as.Date("2024-01-01") + sort(sample(0:181, n, TRUE)),
    age = sample(20:70, n, TRUE),
    income = round(rlnorm(n, 10, 0.5)),
    debt = round(runif(n), 2),
    job = sample(c("clerk", "driver", "nurse", "owner"), n, TRUE),
    noise = rnorm(n)
  )
  link <- -1.5 - (data$age - 45) / 25 - log(data$income / 22000) + 1.5 * (data$debt - 0.5) +
    0.7 * (data$job == "driver")
  data$y <- rbinom(n, 1, plogis(link))
  data$income[runif(n) < 0.05] <- NA
  data$debt[runif(n) < 0.03] <- -1
  data
}
