# Whether the package's tests and intervals hold their stated levels, on seeded simulations.
#
#   Rscript bench/levels.R [pattern] [share]
#
# `pattern` selects parts by name: auc, calibration, grades, forecasts, drift, survey or steps.
# `share` multiplies the number of draws. At 1 or more, the chosen parts rewrite their
# tables in docs/levels.md. The exit status is 1 if any figure misses its target.
library(prepline)

arguments <- commandArgs(trailingOnly = TRUE)
pattern <- c(arguments, "")[[1]]
share <- as.numeric(c(arguments[-1], 1)[[1]])

# Samples: each has the outcome `y`, a score `x`, the true probability `p`, and perhaps weights `w`
# and groups `g`. A second score `z` is as good as `x`. Scores are normal in each class, `gap`
# apart.

scored <- function(y, rate, gap, noise = function() rnorm(length(y))) {
  x <- gap * y + noise()
  z <- gap * y + 0.6 * (x - gap * y) + 0.8 * noise()
  p <- plogis(qlogis(rate) + gap * x - gap^2 / 2)
  list(y = y, x = x, z = z, p = p, auc = pnorm(gap / sqrt(2)))
}

designs <- list(
  unweighted = function(gap = 1) scored(rbinom(600, 1, 0.2), 0.2, gap),
  # All the events of 6,000 rows, and one in twenty of the others.
  undersampled = function(gap = 1) {
    events <- rbinom(1, 6000, 0.02)
    y <- rep(1:0, c(events, rbinom(1, 6000 - events, 0.05)))
    c(scored(y, 0.02, gap), list(w = sampling_weights(ifelse(y == 1, 1, 20))))
  },
  `uneven weights` = function(gap = 1) {
    c(scored(rbinom(600, 1, 0.2), 0.2, gap), list(w = sampling_weights(rlnorm(600, 0, 0.7))))
  },
  # 150 clients of one to seven rows, with one outcome a client and scores correlated by 0.64.
  grouped = function(gap = 1) {
    g <- rep(1:150, sample(7, 150, TRUE))
    noise <- function() 0.8 * rnorm(150)[g] + 0.6 * rnorm(length(g))
    c(scored(rbinom(150, 1, 0.2)[g], 0.2, gap, noise), list(g = g))
  }
)

few_events <- function(events) function(gap = 1.8) scored(rep(0:1, c(200, events)), 0.02, gap)

low_default <- function(n) {
  function() {
    p <- runif(n, 0.001, 0.009)
    list(y = rbinom(n, 1, p), p = p)
  }
}

# Measures: each gives a named value for one draw. A name that starts with "covers" is coverage.

covers <- function(row, truth) row$conf_low <= truth & truth <= row$conf_high

measure_auc <- function(draw) {
  s <- draw()
  paired <- test_auc(s$y, s$x, s$z, weights = s$w, group = s$g)
  weak <- test_auc(s$y, s$x, rnorm(length(s$y)), weights = s$w, group = s$g)
  c(
    `covers: AUC` = covers(paired[1, ], s$auc),
    `covers: difference of AUCs` = covers(weak[3, ], s$auc - 0.5),
    `AUC against 0.5` = weak$p_value[[2]] < 0.05, `paired AUCs` = paired$p_value[[3]] < 0.05
  )
}

measure_calibration <- function(draw) {
  s <- draw()
  tests <- test_calibration(s$y, s$p, weights = s$w, group = s$g)
  halved <- test_calibration(s$y, s$p / 2, weights = s$w, group = s$g)
  curve <- curve_calibration(s$y, s$p, 5, "quantile", weights = s$w, group = s$g)
  c(
    setNames(tests$p_value < 0.05 & !is.na(tests$p_value), tests$test),
    `covers: ratio of 2` = covers(halved[4, ], 2),
    `covers: a bin's rate` = mean(covers(curve, curve$predicted))
  )
}

measure_grades <- function(draw) {
  s <- draw()
  grade <- ceiling(20 * rank(s$p) / length(s$p))
  grades <- test_grades(s$y, s$p, grade, weights = s$w, group = s$g)
  c(`any of 20 grades` = any(grades$rejected), `one grade` = mean(grades$p_value < 0.05))
}

# Two equally good forecasts, whose errors follow an ARMA `model`.
forecasts <- function(n, model, horizon = 1, weights = NULL) {
  function() {
    errors <- replicate(2, c(arima.sim(model, n)), simplify = FALSE)
    test_forecasts(double(n), errors[[1]], errors[[2]], horizon = horizon, weights = weights)
  }
}

# A card meets new rows from the population that it was fitted on.
measure_drift <- function(draw) {
  table <- function(s) data.frame(y = s$y, x = s$x, w = if (is.null(s$w)) 1 else s$w)
  card <- fit_scorecard(y ~ x, table(draw()), weights = w)
  alarms <- replicate(5, {
    watch <- monitor(card, table(draw()), weights = w)
    c(drift = any(watch$periods$drift, watch$columns$drift), reversal = any(watch$bins$reversed))
  })
  rowMeans(alarms)
}

# Our standard errors over the survey package's. For the AUC, its replicate weights are used.
measure_survey <- function(draw) {
  s <- draw()
  data <- data.frame(
    y = s$y, x = s$x, p = s$p, logit = qlogis(s$p), w = if (is.null(s$w)) 1 else as.double(s$w),
    g = if (is.null(s$g)) seq_along(s$y) else s$g
  )
  design <- survey::svydesign(~g, weights = ~w, data = data)
  error <- function(formula) survey::SE(survey::svyglm(formula, design, family = quasibinomial))
  auc <- survey::withReplicates(survey::as.svrepdesign(design, "JK1"), function(w, data) {
    metric_auc(data$y, data$x, w)
  })
  ours <- test_calibration(s$y, s$p, weights = s$w, group = s$g)$std_error
  c(
    `error: AUC` = test_auc(s$y, s$x, weights = s$w, group = s$g)$std_error / survey::SE(auc)[[1]],
    `error: intercept` = ours[[1]] / error(y ~ offset(logit))[[1]],
    `error: slope` = ours[[2]] / error(y ~ logit)[[2]],
    `error: ratio` = ours[[4]] / survey::SE(survey::svyratio(~y, ~p, design))[[1]]
  )
}

# The share of 50 columns of noise in which each step finds something.
measure_steps <- function(draw) {
  s <- draw()
  n <- length(s$y)
  numbers <- data.frame(y = s$y, matrix(rnorm(n * 50), n))
  codes <- data.frame(y = s$y, matrix(sample(letters[1:6], n * 50, TRUE), n))
  found <- function(data, step) {
    # One column is real, so that a screen always has something to keep.
    data$real <- s$x
    fit <- fit_recipe(y ~ ., data, step, weights = s$w)
    new <- predict(fit, data[-1], training = FALSE)
    sum(vapply(new[startsWith(names(new), "X")], function(x) length(unique(x)) > 1, TRUE)) / 50
  }
  c(
    `bin_woe()` = found(numbers, bin_woe()), `merge_chaid()` = found(codes, merge_chaid()),
    `bin_numeric("tree")` = found(numbers, bin_numeric(method = "tree")),
    `drop_unrelated()` = found(numbers, drop_unrelated(alpha = 0.05))
  )
}

parts <- list(
  auc = list(measure = measure_auc, draws = 600, designs = c(
    designs, list(`5 events` = few_events(5), `15 events` = few_events(15))
  )),
  calibration = list(measure = measure_calibration, draws = 600, designs = c(
    designs, list(`2 events expected` = low_default(400), `10 expected` = low_default(2000))
  )),
  grades = list(measure = measure_grades, draws = 600, designs = designs),
  forecasts = list(
    measure = function(draw) c(`equal accuracy` = draw()$p_value < 0.05), draws = 1000,
    designs = list(
      `30 independent` = forecasts(30, list()), `50 of AR 0.7` = forecasts(50, list(ar = 0.7)),
      `200 of AR 0.9` = forecasts(200, list(ar = 0.9)),
      `100 at horizon 6` = forecasts(100, list(ma = rep(1, 5)), 6),
      `100 of AR 0.7, weighted` = forecasts(100, list(ar = 0.7), weights = rep(c(1, 4.5), 50))
    )
  ),
  drift = list(measure = measure_drift, draws = 20, designs = designs[1:3]),
  survey = list(measure = measure_survey, draws = 3, designs = designs[-1]),
  steps = list(measure = measure_steps, draws = 12, designs = designs[1:2])
)

run_part <- function(part, name) {
  do.call(rbind, Map(function(draw, design) {
    set.seed(1)
    draws <- ceiling(part$draws * share)
    value <- colMeans(do.call(rbind, replicate(draws, part$measure(draw), simplify = FALSE)))
    kind <- ifelse(grepl(":", names(value)), sub(":.*", "", names(value)), "alarms")
    holds <- ifelse(kind == "error", abs(value - 1) <= 0.15, value <= 0.07)
    holds[kind == "covers"] <- value[kind == "covers"] >= 0.92
    rows <- data.frame(
      part = name, design = design, figure = sub(".*: ", "", names(value)),
      kind = unname(c(alarms = "false alarms", covers = "coverage", error = "error ratio")[kind]),
      value = ifelse(kind == "error", sprintf("%.2f", value), sprintf("%.1f%%", 100 * value)),
      holds = holds & !is.na(holds)
    )
    writeLines(with(rows, sprintf(
      "%-12s %-24s %-20s %-13s %6s %s", part, design, figure, kind, value, ifelse(holds, "", "MISS")
    )))
    rows
  }, part$designs, names(part$designs)))
}

# A table for each part, with a column for each design.
as_markdown <- function(rows) {
  line <- function(...) paste0("| ", paste(c(...), collapse = " | "), " |")
  label <- paste0(rows$figure, ", ", rows$kind)
  cells <- split(ifelse(rows$holds, rows$value, paste0("**", rows$value, "**")), label)
  columns <- unique(rows$design)
  c(
    "", paste("###", rows$part[[1]]), "", line("", columns), line(rep("---", length(columns) + 1)),
    vapply(unique(label), function(x) line(x, cells[[x]]), "")
  )
}

chosen <- parts[grepl(pattern, names(parts))]
if (length(chosen) == 0) stop("No part matches. The parts are: ", toString(names(parts)))
if ("survey" %in% names(chosen) && !requireNamespace("survey", quietly = TRUE)) {
  message("The survey package is not installed, so that part is left out.")
  chosen$survey <- NULL
}
results <- Map(run_part, chosen, names(chosen))

# The page keeps its prose, and the tables of the parts that were not run.
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
page <- file.path(dirname(script), "..", "docs", "levels.md")
if (share >= 1) {
  lines <- readLines(page)
  sections <- split(lines, cumsum(c(startsWith(lines[-1], "### "), FALSE)))
  names(sections) <- c("prose", vapply(sections[-1], function(x) sub("### ", "", x[[2]]), ""))
  sections[names(results)] <- lapply(results, as_markdown)
  writeLines(unlist(sections[c("prose", names(parts))]), page)
}
quit(status = as.integer(!all(unlist(lapply(results, `[[`, "holds")))))
