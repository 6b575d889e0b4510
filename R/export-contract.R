#' Hold a step to the contract
#'
#' Checks that a step keeps the promises that the package's own steps keep. Call it in the tests of
#' a step that you wrote with [define_step()], on a table with some missing values.
#'
#' * `order`: a row's result does not depend on where it stands, and one row or none gives what it
#'   gives in the whole table.
#' * `names`: columns are matched by name.
#' * `weights`: whole weights act as repeated rows.
#' * `input`: the table and R's random stream are left alone.
#' * `storage`: the fit is plain data, and comes back identical from JSON.
#' * `refit`: it prints, tidies and plots, and `update()` on the same rows gives the same fit.
#' * `sql`: its SQL gives what R gives. `database`: fitting there gives what fitting in R gives.
#'
#' @param step A step.
#' @param formula,data As for [fit_recipe()], with a data frame.
#' @param connection A DBI connection, without which the last two promises are not checked. A
#'   temporary table is made there, and removed.
#' @param skip The names of promises that the step does not make.
#' @return The names of the promises that were checked, invisibly. A broken one is an error.
#' @family ways to write a step
#' @examples
#' print(check_step(impute_missing(), Temp ~ ., airquality))
#' @export
check_step <- function(step, formula, data, connection = NULL, skip = NULL) {
  if (!inherits(step, "prepline_step")) stop_argument("step", "a step", step)
  check_data_frame(data)
  if (!is.null(skip)) check_choices(skip, names(step_promises))
  names <- setdiff(names(step_promises), c(skip, if (is.null(connection)) c("sql", "database")))
  fit <- function(data, ...) fit_recipe(formula, data, step, ...)
  apply <- function(recipe, data, ...) predict(recipe, data, training = FALSE, ...)
  case <- list(data = as.data.frame(data), fit = fit, apply = apply, connection = connection)
  suppressMessages(classes = "prepline_message", {
    case$recipe <- fit(case$data)
    case$result <- apply(case$recipe, case$data)
    for (name in names) {
      stop_broken <- function(cause = NULL, verdict = NULL) {
        message <- c(
          "{.fn {step$type}} breaks the promise {.val {name}}.",
          x = "{verdict}"[is.character(verdict)]
        )
        stop_prepline("contract", message, parent = cause, promise = name)
      }
      verdict <- rlang::try_fetch(step_promises[[name]](case), error = stop_broken)
      if (!isTRUE(verdict)) stop_broken(verdict = verdict[[1]])
    }
  })
  invisible(names)
}

# Each gives TRUE, or FALSE or what differs.
step_promises <- list(
  order = function(case) {
    all <- seq_len(nrow(case$data))
    looks_back <- any(is_window(case$recipe$program$ops))
    all(vapply(c(list(rev(all), integer()), utils::head(all, 8)), function(rows) {
      history <- if (looks_back) case$data[setdiff(all, rows), , drop = FALSE]
      result <- case$apply(case$recipe, case$data[rows, , drop = FALSE], history = history)
      identical(result, case$result[rows, , drop = FALSE])
    }, TRUE))
  },
  names = function(case) {
    moved <- rev(case$data)
    moved[[unused_label("extra", names(moved))]] <- 1
    identical(case$apply(case$recipe, moved), case$result)
  },
  weights = function(case) {
    weights <- with_own_seed(3, sample(0:3, nrow(case$data), TRUE))
    repeated <- case$data[rep(seq_along(weights), weights), , drop = FALSE]
    fits <- list(case$fit(case$data, weights = !!weights), case$fit(repeated))
    results <- lapply(fits, function(fit) list(tidy(fit, 1), case$apply(fit, case$data)))
    all.equal(results[[1]], results[[2]])
  },
  input = function(case) {
    data <- data.table::as.data.table(case$data)
    before <- list(data.table::copy(data), globalenv()$.Random.seed)
    result <- predict(case$fit(data), data)
    for (column in names(result)) data.table::set(result, seq_len(nrow(data)), column, NA)
    identical(list(data, globalenv()$.Random.seed), before)
  },
  storage = function(case) {
    path <- tempfile()
    on.exit(unlink(path))
    identical(read_recipe(path = {
      write_recipe(case$recipe, path)
      path
    }), case$recipe, num.eq = FALSE)
  },
  refit = function(case) {
    recipe <- case$recipe
    if (!is.null(step_type(recipe$steps[[1]]$type)$plot)) ggplot2::ggplot_build(plot(recipe))
    is.character(format(recipe)) && is.data.frame(tidy(recipe, detail = "columns")) &&
      (recipe$steps[[1]]$had_code || identical(update(recipe, case$data), recipe))
  },
  sql = function(case) {
    with_lazy_copy(case, function(lazy, id) {
      result <- as.data.frame(dplyr::collect(case$apply(case$recipe, lazy, keep = id)))
      same_values(take_rows(result, order(result[[id]]))[names(case$result)], case$result)
    })
  },
  database = function(case) {
    with_lazy_copy(case, function(lazy, id) {
      recipe <- case$fit(dplyr::select(lazy, -dplyr::all_of(id)))
      in_memory <- case$fit(as_database_types(case$data))
      same_values(
        case$apply(recipe, as_database_types(case$data)),
        case$apply(in_memory, as_database_types(case$data))
      )
    })
  }
)

# Not every database has factors or logicals.
as_database_types <- function(data) {
  data[] <- lapply(data, function(x) if (is.factor(x) || is.logical(x)) as.character(x) else x)
  data
}

# Calls `f` with the rows as a lazy table, and the name of a further column that numbers them.
with_lazy_copy <- function(case, f) {
  rlang::check_installed(c("DBI", "dbplyr", "dplyr"), "to check a step in a database.")
  data <- as_database_types(case$data)
  id <- unused_label("row_id", names(data))
  data[[id]] <- seq_len(nrow(data))
  name <- basename(tempfile("prepline_"))
  DBI::dbWriteTable(case$connection, name, data, temporary = TRUE)
  on.exit(DBI::dbRemoveTable(case$connection, name))
  f(dplyr::tbl(case$connection, name), id)
}

same_values <- function(actual, expected) {
  plain <- function(x, like) {
    if (is.numeric(like) || is.logical(like)) {
      as.double(or_else(suppressWarnings(as.double(x)), as.logical(x)))
    } else {
      as.character(x)
    }
  }
  all.equal(Map(plain, actual, expected), Map(plain, expected, expected), tolerance = 1e-9)
}
