# The memory that fitting and predicting take, on Linux: Rscript bench/memory.R
# "R" is all that R allocates, freed or not. "Peak" is the growth of the process, C++ included.

source("bench/helpers.R")
install_missing(c("bench", "callr"))

measure <- function(plan, path) {
  library(prepline)
  status <- function(field) {
    as.double(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1024
  }
  cost <- function(code) {
    gc()
    writeLines("5", "/proc/self/clear_refs")
    before <- status("VmRSS")
    allocated <- as.double(bench::bench_memory(code)$mem_alloc) / 2^20
    c(allocated, status("VmHWM") - before)
  }
  data <- readRDS(path)
  predict(fit_recipe(y ~ ., data[1:5000, ], plan), data[1:5000, ], training = FALSE)
  fit <- cost(rec <- fit_recipe(y ~ ., data, plan))
  apply <- cost(result <- suppressMessages(predict(rec, data)))
  c(object.size(data) / 2^20, fit, object.size(result[rec$computed]) / 2^20, apply)
}

path <- tempfile()
saveRDS(loans(1e6), path, compress = FALSE)
plans <- list(
  `drop_nzv()` = drop_nzv(),
  `bin_woe()` = bin_woe(),
  `encode_target()` = encode_target(),
  `impute, merge_rare(), scale` = list(impute_missing(), merge_rare(), scale_columns()),
  `all ten steps` = list(
    drop_nzv(), impute_missing(), drop_correlated(), drop_collinear(), merge_rare(),
    merge_chaid(c01), encode_dummy(c01), encode_target(), bin_woe(x01:x20), scale_columns()
  )
)
megabytes <- t(vapply(plans, function(plan) callr::r(measure, list(plan, path)), double(6)))
colnames(megabytes) <- c(
  "table", "fit: R", "fit: peak", "new columns", "predict: R", "predict: peak"
)
print(round(megabytes))
