# Two lags and four rolling statistics, on 10 million rows in 1,000 series.

set.seed(1)
delayedAssign("sorted", data.frame(
  shop = rep(sprintf("s%04d", 1:1000), each = 1e4), day = as.Date("1995-01-01") + 0:9999,
  y = stats::rnorm(1e7)
))

by_data_table <- function(data, window) {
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
  table[order(table$day), (paste0("v", 1:6)) := features(y), by = "shop"]
}

for (case in list(list("sorted", 30), list("sorted", 3000), list("shuffled", 30))) {
  window <- case[[2]]
  delayedAssign("data", if (case[[1]] == "sorted") sorted else sorted[sample(1e7), ])
  plan <- list(
    add_lags(time = "day", by = "shop", lags = c(1, 7)),
    add_rolling(
      time = "day", by = "shop", window = window, statistics = c("mean", "sd", "min", "median")
    )
  )
  compare(
    "series", sprintf("lags and windows of %d, %s", window, case[[1]]), fit_and_apply(data, plan),
    copy_floor(data),
    peer("data.table's froll*()", function() by_data_table(data, window), function(ours, theirs) {
      rows <- utils::head(which(!is.na(theirs$v6)), 1e5)
      is_close(ours[rows, 1:6], as.data.frame(theirs[rows, 4:9]))
    }, target = 1)
  )
}
