# What a second thread gains. Freed memory is kept, since fresh memory can cost more than the work,
# at a price that varies.

if (has_peak) {
  Rcpp::cppFunction(
    "void keep_heap() { mallopt(M_MMAP_MAX, 0); mallopt(M_TRIM_THRESHOLD, -1); }",
    includes = "#include <malloc.h>"
  )
  keep_heap()
}

delayedAssign("data", loans(1e7))
plans <- list(
  `drop_nzv()` = drop_nzv(), `bin_woe()` = bin_woe(), `impute, merge, scale` = plain_plan(),
  `encode_target()` = encode_target()
)
for (name in grep(pattern, paste("threads:", names(plans)))) {
  force(data)
  seconds <- vapply(1:2, function(threads) {
    options(prepline.threads = threads)
    measure(fit_and_apply(data, plans[[name]]), 10)$seconds
  }, 0)
  row <- data.frame(
    plan = names(plans)[[name]], seconds = seconds[[2]], gain = seconds[[1]] / seconds[[2]]
  )
  cat(do.call(sprintf, c("threads %-22s %5.2f s on two, %4.2f times as fast as on one\n", row)))
  results$threads <- rbind(results$threads, row)
}
