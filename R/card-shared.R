# A code or a gap often fills many columns in the same rows, as "no file" does. Each column's weight
# of evidence then tells the same fact, which the classic card would count once for each. So these
# shared bins get adjusted weights of evidence, and the model is an ordinary one on those.

least_shared_correlation <- 0.6

# As select_model(), with the `source` in which the shared bins are adjusted.
select_sharing_model <- function(source, binned, options) {
  iv <- pluck_named(binned, "iv")
  bins <- apart_bins(source, binned)
  links <- shared_links(source, binned, bins)
  is_shared <- rowSums(links) > 0
  if (!any(is_shared)) {
    return(list(source = source, model = select_model(source, iv, options)))
  }
  bins <- take_rows(bins, is_shared)
  links <- links[is_shared, is_shared, drop = FALSE]
  divided <- with_adjusted_bins(source, binned, bins, bins$woe / (1 + rowSums(links)))
  model <- select_model(divided, iv, options)
  # What a bin shares with a column that is not on the card is its own.
  is_on <- bins$column %in% model$columns
  others <- rowSums(links[, is_on, drop = FALSE])
  bins$start <- bins$woe / (1 + others)
  fitted <- fit_shared_bins(source, binned, take_rows(bins, is_on & others > 0), model, options)
  idle <- idle_columns(fitted$model, options)
  fitted$model <- without_columns(fitted$model, names(idle))
  fitted$model$excluded <- stack_tables(list(
    model$excluded, new_table(column = as.character(names(idle)), stage = "model", reason = idle)
  ))
  fitted
}

# The special and missing bins that hold rows, but for columns that a later step has read.
apart_bins <- function(source, binned) {
  ops <- source$state$ops
  steps <- pluck_all(ops, "step", 0L)
  inputs <- lapply(ops, `[[`, "input")
  read <- rep(steps, lengths(inputs))
  inputs <- unlist(inputs)
  last_read <- read[length(read) + 1 - match(names(binned), rev(inputs))]
  numbers <- Map(function(x, last) {
    x$apart[x$table$n[x$apart] > 0 & last == x$op$step]
  }, binned, last_read)
  field <- function(name) {
    as.double(unlist(Map(function(x, at) x$table[[name]][at], binned, numbers)))
  }
  new_table(
    column = rep(as.character(names(binned)), lengths(numbers)),
    number = as.integer(unlist(numbers)), share = field("share"), woe = field("woe")
  )
}

# The source with the `outputs`, which are `heights` in the rows of each of the `bins`, and else 0.
with_bin_marks <- function(source, binned, bins, outputs, heights = 1) {
  ops <- source$state$ops
  marks <- Map(function(x, number, output, height) {
    replace(x$op, c("output", "values"), list(output, height * (x$bin_rows %in% number)))
  }, unname(binned[bins$column]), bins$number, outputs, heights)
  at <- last_positions(bins$column, ops)
  source$state$ops <- c(ops, marks)[order(c(seq_along(ops), at - 0.5))]
  source
}

mark_names <- function(source, bins) paste0(hidden_name("shared ", source), seq_len(nrow(bins)))

# For every two bins that hold much the same rows, the share of the first's that are in the second.
shared_links <- function(source, binned, bins) {
  # Bins of very different sizes cannot be the same rows, which spares most tables the pass.
  odds <- stats::qlogis(bins$share)
  may_link <- abs(outer(odds, odds, "-")) <= -2 * log(least_shared_correlation) &
    outer(bins$column, bins$column, "!=")
  at <- which(rowSums(may_link, na.rm = TRUE) > 0)
  links <- matrix(0, nrow(bins), nrow(bins))
  if (length(at) == 0) {
    return(links)
  }
  bins <- take_rows(bins, at)
  marks <- mark_names(source, bins)
  terms <- new_terms(seq_along(marks), 1, bins$share)
  products <- source_products(with_bin_marks(source, binned, bins, marks), marks, terms)
  is_linked <- may_link[at, at] & stats::cov2cor(products) >= least_shared_correlation
  links[at, at] <- is_linked * pmin(products / diag(products), 1)
  links
}

# The source in which the `bins` give these `values`.
with_adjusted_bins <- function(source, binned, bins, values) {
  at <- last_positions(bins$column, source$state$ops)
  for (i in seq_along(at)) {
    column <- bins$column[[i]]
    op <- source$state$ops[[at[[i]]]]
    op$values[binned[[column]]$bin_rows %in% bins$number[[i]]] <- values[[i]]
    source$state$ops[[at[[i]]]] <- op
    table <- source$state$steps[[op$step]]$table
    table$adjusted_woe <- card_values(table)
    table$adjusted_woe[table$column == column & table$number == bins$number[[i]]] <- values[[i]]
    source$state$steps[[op$step]]$table <- table
  }
  source
}

# Newton's method on the bins' values, each with a standard normal prior about its `start`, so that
# a rare bin cannot run away. The model is fitted again after each step.
fit_shared_bins <- function(source, binned, bins, model, options) {
  values <- bins$start
  marks <- mark_names(source, bins)
  own <- seq_along(model$coefficients)
  for (round in 1:10) {
    adjusted <- with_adjusted_bins(source, binned, bins, values)
    model <- fit_card_model(adjusted, model$columns, options, model$coefficients)
    if (nrow(bins) == 0) break
    slopes <- model$coefficients[1 + match(bins$column, model$columns)]
    marked <- with_bin_marks(adjusted, binned, bins, marks, slopes)
    sums <- card_sums(marked, c(model$columns, marks), c(model$coefficients, 0 * values))
    ridge <- c(rep(options$penalty, length(model$columns)), rep(1, nrow(bins)))
    gradient <- c(0 * own, sums$gradient[-own] - (values - bins$start))
    step <- or_else(qr.coef(qr(with_ridge(sums$information, ridge)), gradient)[-own], 0)
    moved <- sum(abs(step * slopes))
    if (moved < 0.01) break
    values <- values + step * min(1, 2 / max(abs(sum(step * slopes)), abs(step)))
  }
  list(source = adjusted, model = model)
}
