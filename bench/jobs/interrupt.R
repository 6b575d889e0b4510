# How long a fit runs on after Ctrl-C, at the worst of several moments.

fits <- rlang::exprs(
  `bin_woe()` = fit_recipe(y ~ ., long, bin_woe()),
  `drop_nzv()` = fit_recipe(y ~ ., long, drop_nzv()),
  `encode_target()` = fit_recipe(y ~ ., long, encode_target()),
  `fit_scorecard()` = fit_scorecard(y ~ ., long),
  `drop_correlated()` = fit_recipe(y ~ ., wide, drop_correlated()),
  `merge_chaid()` = fit_recipe(y ~ ., many, merge_chaid())
)
fits <- fits[grepl(pattern, paste("interrupt:", names(fits)))]

if (length(fits) > 0) {
  session <- callr::r_session$new()
  session$run(function(loans, wide_table, levels_table) {
    library(prepline)
    tables <- list(long = loans(1e7), wide = wide_table(5000, 5000), many = levels_table(20000))
    list2env(tables, globalenv())
    NULL
  }, list(loans, wide_table, levels_table))
  results$interrupt <- vapply(fits, function(fit) {
    max(vapply(c(0.2, 0.5, 0.9, 1.6), function(moment) {
      session$call(function(fit) repeat eval(str2lang(fit), globalenv()), list(deparse1(fit)))
      Sys.sleep(moment)
      start <- Sys.time()
      session$interrupt()
      session$poll_process(60000)
      seconds <- as.double(Sys.time() - start, units = "secs")
      stopifnot(inherits(session$read()$error$parent, "interrupt"))
      seconds
    }, 0))
  }, 0)
  session$close()
  cat(sprintf("interrupt %-20s stops within %.2f s\n", names(fits), results$interrupt), sep = "")
}
