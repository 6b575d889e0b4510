# The manual's table of what runs where, found by fitting each step and asking each dialect.
support_table <- function() {
  steps <- rlang::exprs(
    drop_nzv(), drop_correlated(), drop_collinear(), drop_weak(), merge_rare(), merge_chaid(),
    bin_numeric(), bin_woe(), bin_woe(unseen = "error"), encode_target(), encode_dummy(),
    impute_missing(), scale_columns()
  )
  data <- data.frame(y = rep(0:1, 20), x = 1:40, g = rep(c("a", "b"), each = 20))
  runs <- vapply(steps, function(step) {
    ops <- fit_recipe(y ~ ., data, eval(step))$ops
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
    "A scorecard runs wherever its steps do. Anything else is an error that names the step.",
    "",
    paste("| Step |", paste(names(table)[-1], collapse = " | "), "|"),
    paste0(strrep("|---", ncol(table)), "|"),
    paste("|", do.call(paste, c(cells, sep = " | ")), "|")
  )
}
