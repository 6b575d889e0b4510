# The layers of R/, from the bottom. A file may use only its own layer and those before it.
layers <- list(
  c("RcppExports", "prepline", "utils"), "op", c("sql", "read"), "source", "program", "recipe",
  c("step", "metric", "curve", "stat"), "calibrator", c("model", "resample"), c("card", "select"),
  c("store", "export", "report", "data")
)

layer_of <- function(files) {
  rep(seq_along(layers), lengths(layers))[match(sub("[-.].*", "", files), unlist(layers))]
}
