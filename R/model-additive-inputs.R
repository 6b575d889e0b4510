# From the columns of a table to the terms of an additive model.

# The `terms` for a source's columns, with their rows, and the `ops` that make their inputs.
# `monotone` has a direction by column. A code that is `out_of_fold` takes one value in each fold,
# which the fold's own outcomes move, so its single values must get no effects.
additive_terms <- function(source, columns, monotone, prefix, out_of_fold = NULL) {
  kinds <- source_kinds(source, columns)
  times <- lapply(columns[kinds == "time"], time_parts, source, prefix)
  ops <- unlist(lapply(times, `[[`, "ops"), recursive = FALSE)
  source <- source_with_columns(source, ops)
  plain <- columns[kinds != "time"]
  inputs <- stack_tables(c(
    list(new_table(term = plain, column = plain, input = plain, unit = NA_character_)),
    lapply(times, `[[`, "inputs")
  ))
  inputs$term <- make.unique(inputs$term, "_")
  # A time's first input is its trend.
  inputs$direction <- or_else(unname(monotone[inputs$column]), 0) * !duplicated(inputs$column)
  # The fit is the same in whatever order the columns come.
  inputs <- take_rows(inputs, order(inputs$term, method = "radix"))
  directions <- inputs$direction
  is_number <- source_kinds(source, inputs$input) == "number"
  by_input <- vector("list", nrow(inputs))
  by_input[is_number] <- number_terms(
    source, inputs$input[is_number], directions[is_number], out_of_fold
  )
  by_input[!is_number] <- category_terms(source, inputs$input[!is_number], directions[!is_number])
  terms <- unlist(recursive = FALSE, Map(function(own, name, column, unit) {
    own <- lapply(without_nulls(own), c, list(column = column, unit = unit))
    rlang::set_names(own, paste0(name, c("", " (single values)"))[seq_along(own)])
  }, by_input, inputs$term, inputs$column, inputs$unit))
  terms <- Filter(has_contrast, as.list(terms))
  names(terms) <- make.unique(as.character(names(terms)), "_")
  outputs <- paste0(prefix, "node ", seq_along(terms), recycle0 = TRUE)
  located <- source_rows(source_with_ops(source, node_ops(terms, outputs)), outputs)
  list(terms = with_term_rows(terms, located), ops = ops)
}

number_terms <- function(source, inputs, directions, out_of_fold) {
  n_knots <- min(max(round(source_effective_size(source)^(1 / 3) * 1.3), 12), 32)
  most <- min(most_single_values, max(source_weight(source) / 10, n_knots))
  Map(function(input, prebins, direction) {
    is_code <- input %in% out_of_fold
    has_spikes <- direction == 0 && !is_code
    curve <- curve_term(input, prebins, if (is_code) 6 else n_knots, has_spikes)
    if (!has_spikes || curve$is_discrete) {
      return(list(with_direction(curve, direction, length(curve$knots))))
    }
    list(curve, values_term(input, prebins))
  }, inputs, finite_prebins(
    source, inputs, additive_probabilities, most
  ), directions, USE.NAMES = FALSE)
}

category_terms <- function(source, inputs, directions) {
  orders <- levels_of(source, inputs)
  orders[source_kinds(source, inputs) != "ordered"] <- list(NULL)
  orders[source_kinds(source, inputs) == "logical"] <- list(c("FALSE", "TRUE"))
  Map(function(input, summary, order, direction) {
    keys <- summary$levels
    n <- summary$sums[seq_along(keys), 1]
    n_missing <- summary$sums[length(keys) + 1, 1]
    # A level of one row cannot be told from that row's noise.
    kept <- which(n >= 2)
    apart <- levels_term(input, keys, kept, c(n[kept], sum(n[n < 2]), n_missing), 0)
    order <- order[!is.na(order)]
    if (length(order) < 2 || (length(keys) <= 2 && direction == 0)) {
      return(list(apart))
    }
    along <- ordered_term(input, order, c(or_else(n[match(order, keys)], 0), n_missing))
    size <- length(along$labels)
    list(with_direction(along, direction, size), if (size < length(order) && direction == 0) apart)
  }, inputs, source_levels(source, inputs), orders, directions, USE.NAMES = FALSE)
}

with_direction <- function(term, direction, n_ordered) {
  c(term, if (direction != 0 && n_ordered > 1) list(direction = direction, n_ordered = n_ordered))
}

# The `ops` that give a time's parts, and a row of `inputs` for each. A season is taken only where
# the rows go round it more than once, since otherwise it is the trend.
time_parts <- function(column, source, prefix) {
  clock <- op_clock(column, paste0(prefix, "clock ", column), column_zone(source, column))
  x <- source_rows(source, column)[[1]]
  if (inherits(x, "difftime")) {
    inputs <- new_table(term = column, column = column, input = clock$output, unit = "seconds")
    return(list(ops = list(clock), inputs = inputs))
  }
  days <- as.double(x) / if (inherits(x, "Date")) 1 else seconds_a_day
  span <- max(days[is.finite(days)], -Inf) - min(days[is.finite(days)], Inf)
  is_taken <- c(
    days = TRUE, hour = !inherits(x, "Date"), weekday = span >= 14, day = span >= 60,
    day_of_year = span >= 500
  )
  parts <- names(which(is_taken))
  chain <- civil_chain(source, clock, list(hour = quote(seconds %% 86400 %/% 3600)))
  list(ops = chain$ops, inputs = new_table(
    term = c(column, paste0(column, "_", parts[-1], recycle0 = TRUE)), column = column,
    input = pluck_all(chain$trees[parts], "column", ""), unit = ifelse(parts == "days", "date", NA)
  ))
}
