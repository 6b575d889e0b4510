local_step <- function(type, ..., frame = parent.frame()) {
  define_step(type, ...)
  withr::defer(rm(list = type, envir = step_types), frame)
  new_step(type)
}

test_that("a package's step passes the contract, and its fits work without that package", {
  skip_on_cran()
  for (package in c("callr", "dbplyr", "RSQLite")) skip_if_not_installed(package)
  skip_if(!file.exists(system.file("Meta", package = "prepline")), "prepline is not installed")
  library <- withr::local_tempdir()
  callr::rcmd("INSTALL", c("-l", library, test_path("fixtures", "capsteps")), fail_on_status = TRUE)
  path <- withr::local_tempfile(fileext = ".json")
  data <- transform(airquality, id = seq_len(153), w = Day %% 3)
  with_package <- function(data, path) {
    step <- getExportedValue("capsteps", "cap_columns")(Ozone, Wind, share = 0.25)
    rec <- prepline::fit_recipe(Temp ~ Ozone + Wind, data, step, weights = w)
    prepline::write_recipe(rec, path)
    connection <- DBI::dbConnect(RSQLite::SQLite())
    list(rec = rec, kept = prepline::check_step(step, Temp ~ ., data, connection))
  }
  made <- callr::r(with_package, list(data, path), libpath = c(library, .libPaths()))
  expect_identical(made$kept, names(step_promises))

  expect_null(step_types$cap_columns)
  rec <- read_recipe(path)
  expect_identical(rec, made$rec)
  cap <- quantile(rep(data$Wind, data$w), 0.75, names = FALSE)
  result <- predict(rec, data, keep = "id")
  expect_equal(result$Wind, pmin(data$Wind, cap))
  sql <- as_sql(rec, upload(data, "sqlite"), "sqlite", keep = c("Temp", "id"))
  expect_same_rows(run_sql(sql, "sqlite"), result)
  expect_output(print(rec), "cap_columns +took Ozone, Wind")
  expect_identical(tidy(rec, detail = "columns")$reason, rep("its tail is long", 2))
  expect_named(report_sections(rec), c("Overview", "Steps"))
  expect_refusal(update(rec, data), "step", "cap_columns")
})

test_that("a step's own columns reach later steps, and it can drop or replace others", {
  step <- local_step("spread", fit = function(source, columns, options) {
    list(
      ops = list(op_linear(columns[1:2], "gap", c(1, -1)), op_affine("gap", 0, 2)),
      replaced = columns[[1]], dropped = columns[[3]]
    )
  })
  result <- predict(fit_recipe(mpg ~ disp + hp + wt, mtcars, step, scale_columns(hp)), mtcars)
  expect_named(result, c("gap", "hp", "mpg"))
  expect_equal(result$gap, (mtcars$disp - mtcars$hp) / 2)
})

test_that("a step that learns from the outcome is kept from cross-fitted ones", {
  rates <- function(source, columns, options) {
    summary <- source_levels(source, columns, by_outcome = TRUE)[[1]]
    codes <- or_else(summary$sums[, 2] / rowSums(summary$sums), 0)
    list(ops = list(op_lookup(columns, summary$levels, c(codes, 0))))
  }
  data <- from_counts(c("a", "b"), c(30, 10), c(10, 30))
  step <- local_step("rates", fit = rates, accepts = "text", needs_outcome = TRUE)
  expect_equal(predict(fit_recipe(y ~ x, data, step), data[1, ])$x, 0.25)
  expect_refusal(fit_recipe(y ~ x, data, step, drop_weak(x)), "leak", "`x`")
  expect_refusal(fit_recipe(~x, data, step), "outcome", "needs an outcome")
})

test_that("a mistake in a step shows when it is fitted, under the step's name", {
  results <- list(
    `must return` = list(operations = list()),
    `its table` = list(table = data.frame(column = factor("speed"))),
    `its summary` = list(summary = c("a", "b")),
    `only columns that are there` = list(dropped = "absent"),
    `field .scale.` = list(ops = list(op_affine("speed", 0, 0))),
    `field .input.` = list(ops = list(op_affine("dist", 0, 1)))
  )
  for (problem in names(results)) {
    define_step("faulty", fit = function(...) results[[problem]])
    expect_refusal(
      fit_recipe(dist ~ ., cars, new_step("faulty")), "step", paste0("faulty.*", problem)
    )
  }
  step <- local_step("faulty", fit = function(...) list())
  step$options$when <- Sys.Date()
  expect_refusal(fit_recipe(dist ~ ., cars, step), "step", "its options")
})

test_that("definitions are checked, and the package's own cannot be replaced", {
  expect_refusal(define_step("bin_woe", fit = identity), "argument", "own steps")
  expect_refusal(define_step("empty"), "argument", "fit")
  expect_refusal(define_step("typo", fit = identity, accept = "text"), "argument", "accepts")
  expect_refusal(new_step("never_defined"), "step", "define_step")
})

test_that("an option spelled out at its default changes nothing", {
  spelled <- function(f, name, ...) {
    expect_identical(rlang::inject(f(..., !!!formals(f)[name]))$options, f(...)$options)
  }
  spelled(bin_woe, "min_share")
  spelled(drop_unrelated, "alpha", top = 3)
  spelled(drop_unimportant, "tolerance", top = 3)
  spelled(add_rolling, "window", time = "day", weights = 1:3)
})
