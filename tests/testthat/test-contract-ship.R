# The part of the contract that holds every step to JSON and to the databases.

for_each_step("comes back from JSON identical", function(step) {
  path <- withr::local_tempfile(fileext = ".json")
  rec <- fit_contract(step, hostile_table())
  write_recipe(rec, path)
  expect_true(identical(read_recipe(path), rec, num.eq = FALSE))
})

for (name in names(contract_steps())) {
  step <- contract_steps()[[name]]

  for_each_dialect(paste(name, "gives in SQL what it gives in R"), function(dialect) {
    local_contract(step)
    data <- hostile_table()
    if (step$type == "encode_dummy" && dialect == "spark") data[[5]] <- sub("[$]", "", data[[5]])
    rec <- fit_contract(step, data)
    new <- probing_rows(rec)
    ledger <- if (name == "add_rates") contract_ledger()[c(1, 9, 50), ] else contract_ledger()
    tables <- if (!is.null(step$options$table$time)) upload(ledger, dialect)
    sql <- function() {
      suppressMessages(
        as_sql(rec, upload(new, dialect), dialect, keep = c("y", "id"), tables = tables)
      )
    }
    if (runs_in(name, dialect)) {
      expect_same_rows(run_sql(sql(), dialect), apply_to(rec, new, keep = "id"))
    } else {
      expect_refusal(sql(), "dialect", step$type)
    }
  })

  for_each_dialect(paste(name, "fits in the database as in memory"), function(dialect) {
    local_contract(step)
    data <- transform(contract_table(), w = age %% 3, owner = as.integer(owner))
    data[c("region", "grade")] <- lapply(data[c("region", "grade")], as.character)
    data$y[1:9] <- NA
    expected <- fit_contract(step, data, weights = w)
    fit <- function() fit_contract(step, as_lazy(data, dialect), weights = w)
    if (!fits_in(name, dialect)) {
      expect_refusal(fit(), "dialect")
    } else if (contract$is_dated && dialect == "sqlite") {
      # SQLite has no dates to fit on, but it has their numbers.
      data$day <- as.double(data$day)
      verdict <- function(data) {
        tryCatch(fit_contract(step, data, weights = w)$program$ops, prepline_error_type = class)
      }
      expect_equal(verdict(as_lazy(data, dialect)), verdict(data), tolerance = 1e-9)
    } else {
      expect_equal(learned(fit()), learned(expected), tolerance = 1e-9)
    }
  })
}
