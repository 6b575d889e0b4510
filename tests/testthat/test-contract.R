test_that("the contract covers every exported step", {
  exports <- mget(getNamespaceExports("prepline"), asNamespace("prepline"), inherits = TRUE)
  makes_step <- vapply(
    exports, function(f) any(c("new_step", "pair_step") %in% all.names(body(f))), TRUE
  )
  covered <- vapply(contract_steps(), `[[`, "", "type")
  expect_setequal(unname(covered), names(exports)[makes_step])
})

for_each_step("acts, and keeps rows in order", function(step) {
  data <- contract_table()
  rec <- fit_contract(step)
  result <- apply_to(rec, data)
  expect_false(identical(result, data[names(data) != "fold"]))
  expect_identical(result$y, data$y)
  expect_identical(apply_to(rec, data[600:1, ]), result[600:1, ])
})

for_each_step("one row and no rows equal those of the batch", function(step) {
  rec <- fit_contract(step)
  new <- awkward_rows()
  batch <- apply_to(rec, new)
  for (row in 1:8) {
    history <- if (looks_back(step)) new[-row, ]
    expect_identical(apply_to(rec, new[row, ], history = history), batch[row, ])
  }
  expect_identical(apply_to(rec, new[0, ]), batch[0, ])
})

for_each_step("fits a single row, or says why not", function(step) {
  data <- contract_table()[1, ]
  if (step_traits(step, "needs_outcome")[[1]] || identical(step$options$folds, "fold")) {
    expect_refusal(fit_contract(step, data), "outcome", "fewer than two")
  } else {
    rec <- suppressWarnings(fit_contract(step, data), classes = "prepline_warning")
    expect_identical(nrow(apply_to(rec, awkward_rows())), 60L)
  }
})

for_each_step("matches columns by name", function(step) {
  rec <- fit_contract(step)
  new <- awkward_rows()
  expect_identical(apply_to(rec, cbind(extra = 1, rev(new))), apply_to(rec, new))
  needed <- rev(names(rec$program$inputs))[[1]]
  error <- expect_refusal(predict(rec, new[names(new) != needed]), "absent", needed)
  expect_identical(error$column, needed)
})

for_each_step("keeps awkward names", function(step) {
  rename <- function(data) {
    names(data)[1:8] <- c(
      "net pay", "net.pay", "2nd%", "{stop()}", "\u0440\u043e\u043b\u044c", "a`b\"c", ".", "NA"
    )
    data
  }
  rec <- fit_contract(step, rename(contract_table()))
  result <- apply_to(rec, rename(awkward_rows()))
  expect_identical(unname(result), unname(apply_to(fit_contract(step), awkward_rows())))
  expect_identical(
    names(result)[!grepl("_", names(result))],
    intersect(names(rename(awkward_rows())), names(result))
  )
  expect_identical(update(rec, rename(contract_table())), rec)
})

for_each_step("weights act as repeated rows", function(step) {
  data <- contract_table()
  weights <- withr::with_seed(3, sample(0:3, nrow(data), TRUE))
  weighted <- fit_contract(step, data, weights = weights)
  # Identifiers and series are a matter of rows, which cannot repeat.
  is_by_row <- step$type == "drop_identifiers" || looks_back(step)
  repeated <- fit_contract(step, if (is_by_row) data else data[rep(1:600, weights), ])
  if (step$type == "drop_dependent") {
    return(expect_identical(weighted$outputs, repeated$outputs))
  }
  expect_equal(tidy(weighted, 1), tidy(repeated, 1))
  expect_equal(apply_to(weighted, awkward_rows()), apply_to(repeated, awkward_rows()))
})

for_each_step("leaves its input and the random stream alone", function(step) {
  data <- data.table::as.data.table(contract_table())
  before <- data.table::copy(data)
  withr::local_seed(1)
  stream <- .Random.seed
  result <- suppressMessages(predict(fit_contract(step, data), data))
  expect_identical(.Random.seed, stream)
  expect_s3_class(result, "data.table")
  for (column in names(result)) data.table::set(result, 1:600, column, NA)
  expect_identical(data, before)
})

for_each_step("gives the same on one and two threads", function(step) {
  data <- contract_table(20000)
  run <- function(threads) {
    withr::local_options(prepline.threads = threads)
    rec <- fit_contract(step, data, weights = 1 + data$age / 7)
    list(rec, suppressMessages(predict(rec, data)))
  }
  expect_true(identical(run(1), run(2)))
})

for_each_step("is small plain data", function(step) {
  is_plain <- function(x) {
    parts <- c(if (is.list(x)) x, attributes(x)[names(attributes(x)) != "names"])
    (is.null(x) || is.atomic(x) || is.list(x)) && all(vapply(parts, is_plain, TRUE))
  }
  rec <- local({
    ballast <- double(1e6)
    fit_recipe(y ~ . - fold, contract_table(20000), step)
  })
  expect_true(is_plain(rec))
  stores_rows <- identical(step$options$method, "neighbours") || grepl("neighbour", step$type)
  expect_lt(length(serialize(rec, NULL)), if (stores_rows) 1e6 else 80000)
})

for_each_step("prints, tidies and plots", function(step) {
  rec <- fit_contract(step)
  expect_output(print(step), step$type)
  expect_output(print(rec), paste0("event 1.*1[.] ", step$type))
  expect_identical(tidy(rec)$step, step$type)
  expect_identical(tidy(rec, 1)[0, ], list2DF(step_traits(step, "fields")[[1]]))
  expect_draws(plot(rec, step$type))
})

for_each_step("does nothing with an empty selection", function(step) {
  step$selection <- rlang::quos(starts_with("no such"))
  data <- contract_table()
  rec <- fit_contract(step)
  keys <- unlist(step_traits(rec$steps[[1]])$keys)
  expect_identical(predict(rec, data), data[!names(data) %in% c("fold", keys)])
  expect_identical(nrow(tidy(rec, 1)), 0L)
}, Filter(function(step) is.null(step_type(step$type)$traits$reads), contract_steps()))

for_each_step("copes with constant, empty and infinite columns", function(step) {
  skip_on_cran()
  data <- contract_table(200)
  data[c("flat", "word", "void", "blank", "unset")] <- list(0.1, "k", NA_real_, NA_character_, NA)
  data$wild <- rep(c(-Inf, 0, 1, Inf), 50)
  data$y[1:5] <- NA
  outcomes <- list(data$y, data$y + data$twin, c("a", "b", "c")[1 + data$y + (data$age > 40)])
  needs_rate <- any(c(step$options$unseen, step$options$order) %in% c("riskiest", "outcome"))
  if (needs_rate || (step$type == "add_group_stats" && identical(step$options$folds, "fold"))) {
    outcomes[[3]] <- NULL
  }
  for (outcome in outcomes) {
    data$y <- outcome
    rec <- suppressWarnings(fit_contract(step, data), classes = "prepline_warning")
    expect_identical(dim(apply_to(rec, data)), c(200L, length(rec$outputs) + 1L))
    expect_draws(plot(rec), whole = FALSE)
  }
})

test_that("every step predicts the same after reloading in a new process", {
  skip_if_not_installed("callr")
  skip_if(!file.exists(system.file("Meta", package = "prepline")), "prepline is not installed")
  cases <- lapply(contract_steps(), function(step) {
    local_contract(step)
    list(rec = fit_contract(step), tables = list(contract_table(), awkward_rows()))
  })
  path <- withr::local_tempfile(fileext = ".rds")
  saveRDS(cases, path)
  predict_all <- function(path) {
    loadNamespace("prepline")
    suppressMessages(lapply(readRDS(path), function(x) lapply(x$tables, predict, object = x$rec)))
  }
  expect_identical(callr::r(predict_all, list(path)), predict_all(path))
})
