# What a card says about its binning steps as a whole.

report_card_codes <- function(card) {
  steps <- Filter(function(step) step$type == "bin_woe", card$recipe$steps)
  codes <- unlist(lapply(steps, function(step) found_codes(step$state)), recursive = FALSE)
  report_codes(codes[names(codes) %in% card$recipe$outputs])
}

# A second binning would cut the first one's results, and the card would show those cuts as if they
# were values of the column.
check_binned_once <- function(steps, columns) {
  binnings <- Filter(function(step) step$type %in% c("bin_woe", "bin_numeric"), steps)
  binned <- unlist(lapply(binnings, function(step) {
    if (step$options$output != "label") step$columns
  }))
  column <- intersect(columns, binned[duplicated(binned)])
  if (length(column) > 0) {
    stop_prepline("argument", column = column, c(
      "{.var {column}} {?is/are} binned twice, so the card's ranges would not be of {?its/their}
       own values.",
      i = "Give each binning step its own columns, and let it be the last step to change them, or
           give the first {.code output = \"label\"}."
    ))
  }
}
