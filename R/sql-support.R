# The manual's table of what runs where, found by fitting each step and asking each dialect.
support_table <- function() {
  steps <- expression(
    clean_types(n), clean_types(d), clean_types(x, to = "factor"), clean_strings(),
    clean_strings(respell = FALSE), clean_strings(typos = 1), recode_levels(map = c(a = "b")),
    clean_values(x = x < 0), impute_missing(), impute_missing(by = "g"),
    impute_missing(method = "neighbours"), clip_outliers(), drop_columns(), drop_missing(),
    drop_identifiers(), drop_duplicates(), drop_nzv(), drop_correlated(), drop_collinear(),
    drop_weak(), merge_rare(), merge_chaid(), merge_sorted(), merge_unseen(),
    merge_unseen(method = "error"), bin_numeric(), bin_woe(), bin_woe(unseen = "error"),
    encode_target(), encode_dummy(), encode_ordinal(), encode_frequency(), encode_binary(),
    encode_hash(), bundle_columns(), transform_power(), scale_columns(), normalize_rows(),
    add_columns(z = x^2), add_row_stats(), add_ratios(), add_interactions(x, g), add_splines(),
    add_group_stats(by = "g"), add_payment_history(n), add_joined(other, rate, by = "g"),
    add_joined(other, rate, time = "day"),
    add_aggregates(other, k = n(), by = "g", time = "day", cutoff = "day"),
    add_distance("x", "z", to = c(0, 0)), add_geohash("x", "z"), add_daylight(lat = 0, lon = 0),
    add_components(), add_clusters(), add_neighbour_distance(), add_calendar(),
    add_fourier("day", 7),
    add_trend(time = "day"), add_lags(time = "day"), add_differences(time = "day"),
    add_rolling(time = "day"), add_rolling(time = "day", statistics = "sd"),
    add_rolling(time = "day", statistics = "median"), add_rolling(time = "day", decay = 0.5),
    add_holt_winters(time = "day"), drop_low_variance(), drop_inflated(),
    drop_correlation_sum(max_sum = 1), drop_unrelated(), drop_unimportant(x), drop_dependent()
  )
  data <- data.frame(
    y = sqrt(1:40), x = c(NA, 2:40), z = 40:1 %% 7, g = rep(c("a", "b"), each = 20), n = "1.5",
    d = "2024-01-31", day = as.Date("2024-01-01") + 1:40
  )
  other <- data.frame(g = "a", day = data$day[[1]], rate = 1)
  runs <- vapply(steps, function(step) {
    ops <- fit_recipe(y ~ ., data, eval(step, list(other = other), topenv()))$ops
    vapply(names(dialects), function(dialect) {
      length(unlist(lapply(ops, sql_obstacle, sql_dialect(dialect)))) == 0
    }, TRUE)
  }, logical(length(dialects)))
  data.frame(step = vapply(steps, deparse1, ""), t(runs), row.names = NULL)
}

support_section <- function() {
  table <- support_table()
  cells <- c(list(paste0("`", table$step, "`")), lapply(table[-1], ifelse, "yes", "no"))
  c(
    "@section What runs where:",
    "Here `n` holds numbers as text, `d` dates as text, `day` dates, and `x` numbers.",
    "A scorecard runs wherever its steps do.",
    "Anything else is an error that names the step.",
    "",
    paste("| Step |", paste(names(table)[-1], collapse = " | "), "|"),
    paste0(strrep("|---", ncol(table)), "|"),
    paste("|", do.call(paste, c(cells, sep = " | ")), "|")
  )
}
