# Times lags and windows on 10 million rows in 1,000 series: Rscript bench/series.R
# The peer needs data.table 1.18, which has frollsd() and frollmedian().

source("bench/helpers.R")
set.seed(1)
sorted <- data.frame(
  shop = rep(sprintf("s%04d", 1:1000), each = 1e4), day = as.Date("1995-01-01") + 0:9999,
  y = stats::rnorm(1e7)
)

ours <- function(data, window) {
  statistics <- c("mean", "sd", "min", "median")
  plan <- list(
    add_lags(time = "day", by = "shop", lags = c(1, 7)),
    add_rolling(time = "day", by = "shop", window = window, statistics = statistics)
  )
  predict(fit_recipe(y ~ ., data, plan), data)
}

theirs <- function(data, window) {
  table <- data.table::as.data.table(data)
  features <- function(y) {
    rolls <- list(
      data.table::frollmean, data.table::frollsd, data.table::frollmin, data.table::frollmedian
    )
    c(
      data.table::shift(y, c(1, 7)),
      data.table::shift(lapply(rolls, function(roll) roll(y, window)))
    )
  }
  table[order(day), (paste0("v", 1:6)) := features(y), by = "shop"]
}

stopifnot(all.equal(
  ours(sorted[1:1e5, ], 30)[-(1:30), 1:6][1:9000, ],
  as.data.frame(theirs(sorted[1:1e5, ], 30))[31:9030, 4:9],
  check.attributes = FALSE
))
tables <- list(
  `by series` = sorted, `by day` = sorted[order(sorted$day), ], shuffled = sorted[sample(1e7), ]
)
for (name in names(tables)) {
  for (window in if (name == "by series") c(7, 30, 365, 3000) else 30) {
    compare(
      sprintf("fit and apply, rows %s, window %d", name, window),
      function() ours(tables[[name]], window),
      "data.table", function() theirs(tables[[name]], window),
      runs = 3
    )
  }
}
