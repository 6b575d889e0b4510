# The joint card: all the columns' shapes are fitted together, as in model_additive(), and then cut
# into bins. It is stored as the classic card is. Its binning step gives each bin's adjusted weight
# of evidence, which is its part in the log odds given the other columns, so each coefficient is 1.

joint_binning_step <- function(codes = NULL) {
  step <- rlang::exec(bin_woe, !!!codes)
  step$options$min_share <- 0.02
  step
}

# Gives the `source` with the binning `step` fitted, and the `model`, with the columns that were
# `excluded`. With `held`, an earlier fit of that step, only the edited columns' bins change.
joint_model <- function(source, step, options, held = NULL) {
  columns <- held$columns %||% live_columns(source)
  columns <- columns[source_kinds(source, columns) %in% c("number", category_kinds)]
  binning <- step$options
  # A held column may owe a code to a column that is not on the card.
  codes <- found_codes(held$state)
  binning$kept_codes[names(codes)] <- codes
  # Its options may name columns that the model leaves out.
  source$design$protected <- c(source$design$protected, live_columns(source))
  is_given <- !vapply(values_by_column(binning$cuts, source, columns, "cuts"), is.null, TRUE) |
    lengths(option_by_column(binning$groups, source, columns, "groups")) > 0
  given <- rlang::set_names(find_binnings(source, columns[is_given], binning), columns[is_given])
  options$force <- union(options$force, c(held$columns, intersect(step$edits$column, columns)))
  terms <- card_terms(source, columns, binning, given)
  # The strongest come first, so that the columns' order and names do not matter.
  terms <- terms[order(-vapply(terms, function(x) sum(x$sums[, 2]^2 / x$n, na.rm = TRUE), 0))]
  is_flat <- !vapply(terms, has_contrast, TRUE) & !names(terms) %in% options$force
  model <- first_card_model(source, terms[!is_flat], options[["family"]])
  model$reasons <- rlang::rep_named(names(terms)[is_flat], "its bins do not differ")
  p_values <- vapply(terms, function(term) prebins_p_value(term$prebins, source_outcome(source)), 0)
  prune <- function(model) without_card_terms(model, idle_reasons(model, p_values, options$force))
  model <- without_redundant_terms(prune(settle_card_model(source, model, prune = prune)), options)
  if (options$pairs > 0 && is.null(held)) {
    source <- with_card_pairs(source, model, options$pairs)
    return(joint_model(source, step, replace(options, "pairs", 0)))
  }
  model <- bin_joint_model(source, model, binning, given, held, options)
  kept <- intersect(columns, names(model$terms))
  result <- joint_result(model, kept, source, binning)
  source <- record_step(source, step, "", list(selection = kept, columns = kept), result)
  gone <- setdiff(columns, kept)
  excluded <- new_table(column = gone, stage = "model", reason = unname(model$reasons[gone]))
  list(
    source = source, model = c(unit_model(source, kept, model, options), list(excluded = excluded))
  )
}

without_card_terms <- function(model, reasons) {
  if (length(reasons) == 0) {
    return(model)
  }
  model$reasons <- c(model$reasons, reasons)
  model$terms[names(reasons)] <- NULL
  model$fit <- without_terms(model$fit, names(reasons))
  solve_card_model(model, learns_variances = is.null(model$binnings))
}

# A column stays if it moves a score, and the rows speak for it beside the others. One that is also
# related to the outcome when alone, by its entry in `p_values`, needs only to do no harm.
idle_reasons <- function(model, p_values, force) {
  own <- model$fit$links[[1]]$terms
  is_related <- stats::p.adjust(p_values, "BH")[names(own)] <= most_false_discoveries
  bar <- ifelse(is_related, 0, log(length(p_values)) + 1)
  spread <- sqrt(vapply(own, function(x) term_strength(x) / sum(x$masses), 0))
  reasons <- rlang::rep_named(names(own), NA_character_)
  unit <- if (model$rows$family == "gaussian") sqrt(model$fit$dispersion) else 1
  reasons[spread < 0.01 * unit] <- "it hardly moves a score"
  is_weak <- pluck_named(own, "evidence") < bar
  reasons[is_weak] <- paste("could be chance, among", count_of(length(p_values), "column"))
  reasons[is_weak & is_related] <- "it adds nothing to the other columns"
  reasons[!is.na(reasons) & !names(own) %in% force]
}

# Leaves out the columns that others can stand in for, and any over `max_columns`.
without_redundant_terms <- function(model, options) {
  repeat {
    weak <- weak_columns(scale_model(model), 0.5, replace(options, "signs", FALSE))
    model <- without_card_terms(model, weak)
    if (length(weak) == 0) {
      return(model)
    }
  }
}

term_columns <- function(model) {
  Map(function(term, own) own$values[term$rows], model$terms, model$fit$links[[1]]$terms)
}

# The model as a regression on its terms, for weak_columns().
scale_model <- function(model) {
  root <- sqrt(model$fit$links[[1]]$curvatures)
  shrunk <- Map(
    function(x, term) x / sqrt(term$dispersion %||% 1), term_columns(model), model$terms
  )
  list(
    columns = names(model$terms), coefficients = rep(1, length(shrunk) + 1), penalty = 1e-3,
    sums = list(information = crossprod(do.call(cbind, c(list(1 + 0 * root), shrunk)) * root))
  )
}

bin_joint_model <- function(source, model, binning, given, held, options) {
  columns <- names(model$terms)
  by_column <- function(values) rlang::set_names(values, columns)
  shapes <- by_column(
    lapply(option_by_column(binning$shape, source, columns, "shape"), `%||%`, "auto")
  )
  missing_as <- by_column(values_by_column(binning$missing_as, source, columns, "missing_as"))
  searched <- setdiff(columns, names(given))
  found <- if (is.null(held)) {
    search_joint_bins(
      replace(model, "terms", list(model$terms[searched])), shapes[searched], binning
    )
  } else {
    lapply(model$terms[searched], held_bins, held)
  }
  repeat {
    found <- found[intersect(searched, names(model$terms))]
    stepped <- fit_joint_steps(source, model, found, given, missing_as)
    model[names(stepped)] <- stepped
    reasons <- joint_reasons(model, source_outcome(source), options)
    if (length(reasons) == 0) {
      return(model)
    }
    model <- without_card_terms(model, reasons)
  }
}

# Why some of the binned columns must go.
joint_reasons <- function(model, outcome, options) {
  iv <- vapply(model$binnings, function(binning) {
    weighed <- weigh_bins(binning$sums, FALSE, outcome, 0.5)
    sum(weighed$gap * weighed$woe)
  }, 0)
  is_flat <- vapply(model$binnings, function(x) sum(sums_weight(x$sums, outcome) > 0) < 2, TRUE)
  reasons <- rlang::rep_named(setdiff(names(iv)[is_flat], options$force), "its bins do not differ")
  if (length(reasons) == 0 && options$max_correlation < 1 && length(iv) > 1) {
    values <- memory_source(new_data_frame(term_columns(model)), model$rows$weights)
    reasons <- rlang::set_names(correlation_reasons(values, iv, options), names(iv))
  }
  reasons[!is.na(reasons)]
}

# What bin_woe() would give for these bins, with their adjusted weights of evidence as its values.
joint_result <- function(model, columns, source, options) {
  if (length(columns) == 0) {
    fields <- c(step_type("bin_woe")$traits$fields, list(adjusted_woe = double()))
    return(list(table = list2DF(fields), summary = "found no column worth binning"))
  }
  own <- model$fit$links[[1]]$terms
  binnings <- lapply(unname(columns), function(column) {
    binning <- model$binnings[[column]]
    c(binning, list(adjusted = bin_values(model$terms[[column]], own[[column]], binning)))
  })
  binnings <- with_code_names(binnings, source, columns, options)
  woe_results(columns, binnings, source_outcome(source), options)
}

# The logistic model on the binned columns, with the coefficients 1.
unit_model <- function(source, columns, model, options) {
  if (!is.null(options[["family"]])) {
    return(numeric_unit_model(model, columns, options))
  }
  link <- centred_link(model$fit$links[[1]], model$terms)
  coefficients <- c(link$intercept, rep(1, length(columns)))
  sums <- card_sums(source, columns, coefficients)
  # A last Newton step makes the mean probability the table's own rate.
  step <- sums$gradient[[1]] / sums$information[[1]]
  coefficients[[1]] <- coefficients[[1]] + step
  sums$deviance <- sums$deviance - step * sums$gradient[[1]]
  list(
    columns = columns, coefficients = coefficients, sums = sums, converged = TRUE,
    penalty = options$penalty, spread = gradient_variance(source, columns, coefficients)
  )
}
