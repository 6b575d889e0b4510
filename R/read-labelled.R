# SPSS, SAS and Stata files, as plain columns. haven reads declared missing codes as missing.

haven_readers <- c(
  sav = "read_sav", zsav = "read_sav", por = "read_por", sas7bdat = "read_sas", xpt = "read_xpt",
  dta = "read_dta"
)

read_labelled <- function(path, options) {
  rlang::check_installed("haven", "to read SPSS, SAS and Stata files.")
  read <- getExportedValue("haven", haven_readers[[file_ending(path)]])
  data <- tryCatch(read(path), error = function(error) {
    stop_prepline("file", "Could not read {.file {options$path}}.", parent = error)
  })
  types <- lapply(names(data), function(name) options$spellings[[name]]$type)
  Map(unlabelled, as.list(haven::zap_widths(haven::zap_formats(haven::zap_label(data)))), types)
}

# Labels for every value make a category. Labels for a few, as for the ends of a scale, do not.
unlabelled <- function(x, type) {
  values <- haven::zap_labels(x)
  values[is.na(values)] <- NA
  if (is.character(values)) values <- trim_text(values)
  if (!haven::is.labelled(x)) {
    return(values)
  }
  is_category <- all(is.na(values) | values %in% attr(x, "labels"))
  if (!identical(type %||% if (is_category) "text", "text")) {
    return(values)
  }
  droplevels(replace(haven::as_factor(x), is.na(values), NA))
}
