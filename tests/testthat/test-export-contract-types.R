# Every step is given columns of each special class, and must do as it does with plain ones.

for (package in c("bit64", "haven", "hms")) skip_if_not_installed(package)

with_missing_code <- function(x, ...) {
  haven::labelled_spss(replace(x, is.na(x), if (is.character(x)) "?" else -999), ...)
}

# For each class, what it makes of a column of a plain table; NULL leaves that alone.
special_classes <- list(
  integer64 = function(x) if (is.numeric(x)) bit64::as.integer64(x),
  labelled = function(x) {
    if (is.character(x)) {
      with_missing_code(x, na_values = "?")
    } else if (is.double(x) && !is.object(x)) {
      with_missing_code(x, labels = c(none = 0), na_range = c(-1000, -900))
    } else if (is.numeric(x)) {
      haven::labelled(x, c(none = 0L))
    }
  },
  POSIXlt = function(x) if (inherits(x, "Date")) as.POSIXlt(format(x), "Asia/Tokyo"),
  data.table = function(x) {
    if (inherits(x, "Date")) {
      data.table::as.IDate(x)
    } else if (is.numeric(x) && all(x >= 0, na.rm = TRUE)) {
      structure(as.integer(x), class = "ITime")
    }
  },
  difftime = function(x) if (inherits(x, "difftime")) `units<-`(x, "mins"),
  hms = function(x) if (inherits(x, "difftime")) hms::as_hms(x)
)

in_classes <- function(data, classes) {
  for (f in special_classes[classes]) {
    for (column in names(data)) {
      if (!is.object(data[[column]]) || class(data[[column]])[[1]] %in% c("Date", "difftime")) {
        data[[column]] <- f(data[[column]]) %||% data[[column]]
      }
    }
  }
  data
}

# Whole numbers, which every class can hold, and a length of time.
whole_table <- function() {
  data <- contract_table(120)
  data[] <- lapply(data, function(x) if (is.double(x) && !is.object(x)) round(x) else x)
  data$wait <- as.difftime(60 * (seq_len(120) %% 17), units = "secs")
  data
}

# What a result holds, read without the package's help.
held_values <- function(result) {
  lapply(result, function(x) {
    if (inherits(x, "haven_labelled")) x <- haven::zap_labels(x)
    if (inherits(x, c("Date", "POSIXt"))) {
      format(x, "%Y-%m-%d")
    } else if (inherits(x, "difftime")) {
      as.double(x, units = "secs")
    } else if (is.numeric(x) || inherits(x, "ITime")) {
      as.double(x)
    } else {
      x
    }
  })
}

# Classes that take different columns share a table.
class_sets <- list(
  c("integer64", "POSIXlt", "difftime"), c("labelled", "hms"), "data.table"
)

for_each_step("takes special classes as it takes plain columns", function(step) {
  data <- whole_table()
  fit <- function(data) suppressMessages(fit_contract(step, data))
  plain <- fit(data)
  expected <- held_values(apply_to(plain, data))
  for (classes in class_sets) {
    special <- in_classes(data, classes)
    rec <- expect_no_warning(fit(special))
    result <- expect_no_warning(apply_to(rec, special))
    expect_equal(held_values(result), expected, info = toString(classes))
    expect_equal(held_values(apply_to(plain, special)), expected, info = toString(classes))
    passed <- c(rec$outputs[!rec$program$is_computed], "y")
    expect_identical(as.list(result)[passed], as.list(special)[passed])
  }
})

test_that("a length of time has no units to the steps that take it, and the others refuse it", {
  data <- data.frame(x = sin(1:20), wait = as.difftime(3600 * 1:20, units = "secs"))
  steps <- list(
    add_calendar(wait, features = "hour"), add_columns(z = wait * 2), add_lags(x, time = wait),
    add_trend(x, time = wait), add_fourier(wait, 7)
  )
  for (class in c("difftime", "hms")) {
    special <- in_classes(data, class)
    for (step in steps) {
      expect_equal(
        held_values(apply_to(fit_recipe(~., special, step), data)),
        held_values(apply_to(fit_recipe(~., data, step), special))
      )
    }
    expect_refusal(fit_recipe(~., special, scale_columns(wait)), "type", "wait")
  }
})
