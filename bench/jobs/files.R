# A million loans as a CSV file, with and without a column of timestamps.

for (has_time in c(FALSE, TRUE)) {
  path <- tempfile(fileext = ".csv")
  delayedAssign("file", {
    data <- loans(1e6)
    if (has_time) data$at <- as.POSIXct("2020-01-01", "UTC") + sample(1e8, nrow(data))
    data.table::fwrite(data, path)
    rm(data)
    path
  })
  compare(
    "files", paste0("read_data() of a CSV file", if (has_time) " with times"),
    function() read_data(file), function() readBin(file, "raw", file.size(file)),
    peer("data.table::fread()", function() data.table::fread(file, data.table = FALSE), is_close,
      target = 1 / 1.5
    )
  )
  unlink(path)
}
