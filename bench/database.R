# Fits a scorecard on Parquet files, on Linux: Rscript bench/database.R [millions of rows ...]
# Each fit has its own process, whose peak memory covers R and DuckDB together.

source("bench/helpers.R")
install_missing(c("callr", "DBI", "duckdb"))
millions <- as.integer(commandArgs(trailingOnly = TRUE))
if (length(millions) == 0) millions <- c(5, 15, 50)

folder <- tempfile()
dir.create(folder)
duck <- DBI::dbConnect(duckdb::duckdb())
copy <- function(from, path) DBI::dbExecute(duck, sprintf("COPY %s TO '%s'", from, path))
parts <- file.path(folder, sprintf("part-%d.parquet", seq_len(max(millions))))
for (i in seq_along(parts)) {
  duckdb::duckdb_register(duck, "part", loans(1e6, seed = i), overwrite = TRUE)
  copy("part", parts[[i]])
}

fit_and_peak <- function(path) {
  seconds <- system.time(card <- prepline::fit_scorecard(y ~ ., path, method = "woe"))[[3]]
  peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
  c(seconds, as.double(gsub("\\D", "", peak)) / 2^20, length(stats::coef(card)) - 1)
}

for (size in millions) {
  path <- file.path(folder, "loans.parquet")
  copy(sprintf("(FROM read_parquet([%s]))", toString(sQuote(parts[seq_len(size)], FALSE))), path)
  result <- callr::r(fit_and_peak, list(path))
  cat(sprintf(
    "%3d million rows: %5.0f s, %4.1f s a million, peak %.1f GB, %d columns on the card\n",
    size, result[[1]], result[[1]] / size, result[[2]], result[[3]]
  ))
}
