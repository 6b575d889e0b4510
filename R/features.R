# What the steps that add columns share.

most_new_columns <- 100000

feature_fields <- function() list(column = character(), output = character(), feature = character())

# A step's result from its `ops`, and a `table` whose `output` names the columns that they add.
feature_result <- function(ops, table, outputs = table$output, ...) {
  columns <- unique(table$column)
  counts <- tabulate(match(table$column, columns))
  list(
    ops = ops, table = table, hidden = setdiff(pluck_all(ops, "output", ""), outputs),
    summary = structure(
      paste("added", list_some(unique(outputs))),
      notes = new_table(column = columns, action = paste("gave", count_of(counts, "feature")))
    ), ...
  )
}

plot_features <- function(table, outcome) {
  columns <- unique(table$column)
  plot_columns(
    list(column = columns), tabulate(match(table$column, columns)), "Columns made from it"
  )
}

feature_family <- list(fields = feature_fields, plot = plot_features)

check_feature_count <- function(count, type) {
  if (count > most_new_columns) {
    stop_prepline("limit", c(
      "{.fn {type}} would add {format_count(count)} columns, past the limit of 100,000.",
      i = "Give it fewer columns."
    ))
  }
}

check_choices <- function(x, choices, arg = rlang::caller_arg(x)) {
  if (!is.character(x) || length(x) == 0 || anyDuplicated(x)) {
    stop_argument(arg, "distinct names", x)
  }
  for (choice in x) check_choice(choice, choices, arg)
}

check_numbers <- function(x, ..., arg = rlang::caller_arg(x)) {
  if (!is.numeric(x) || length(x) == 0 || anyDuplicated(x)) {
    stop_argument(arg, "distinct numbers", x)
  }
  for (value in x) check_number(value, ..., arg = arg)
}

check_names <- function(x, arg = rlang::caller_arg(x)) {
  if (!is_name_set(x) || length(x) == 0) stop_argument(arg, "names of columns", x)
}

# Columns that a step reads besides its selection.
check_read_columns <- function(source, columns, kinds, arg) {
  check_has_columns(names(source$kinds), columns, "the table of predictors")
  check_kinds(source$kinds[columns], kinds, paste(arg, "="))
}

# Hidden columns from named `formulas`, each of which may use the `inputs` and the earlier ones.
# Gives the `ops`, and the `trees` that read the inputs and the new columns.
formula_chain <- function(source, stem, formulas, inputs) {
  ops <- list()
  for (name in names(formulas)) {
    tree <- rlang::inject(as_tree(formulas[[name]], !!!inputs))
    output <- hidden_name(paste(stem, name), source)
    is_constant <- length(tree_columns(tree)) == 0
    if (!is_constant) ops[[name]] <- op_expression(output, tree)
    inputs[[name]] <- if (is_constant) list(value = constant_value(tree)) else tree_column(output)
  }
  list(ops = unname(ops), trees = inputs)
}

constant_value <- function(tree) {
  run_ops(bound_table(list(), 1, list(op_expression("x", tree))), "x")$columns[[1]]
}

# Operations that leave the combination of the `by` columns in the text column `output`.
key_ops <- function(source, by, output, values = list()) {
  numbers <- by[source$kinds[by] == "number"]
  distinct <- lapply(
    source_cells(source, setdiff(numbers, names(values)), max_distinct = Inf), `[[`, "lower"
  )
  values[setdiff(numbers, names(values))] <- distinct
  labelled <- rlang::set_names(by)
  labelled[numbers] <- vapply(paste("label", numbers, recycle0 = TRUE), hidden_name, "", source)
  ops <- lapply(numbers, function(column) {
    known <- sort(unique(as.double(values[[column]])))
    op_cut(
      column, double(), c(length(known) + 1, seq_along(known), NA),
      special = known, levels = c(number_labels(known), "(unseen)"), output = labelled[[column]]
    )
  })
  c(ops, ops_join(unname(labelled), output))
}

number_labels <- function(x) {
  labels <- format_number(x)
  is_rounded <- which(as.double(labels[!is.na(x)]) != x[!is.na(x)])
  labels[!is.na(x)][is_rounded] <- sprintf("%.17g", x[!is.na(x)][is_rounded])
  replace(labels, is.na(x), NA)
}

# Each row's `code` among the `labels` of the combinations that occur, spelled as key_ops() does.
key_codes <- function(columns, n_rows) {
  if (length(columns) == 0) {
    return(list(code = rep(1L, n_rows), labels = ""))
  }
  keys <- lapply(unname(columns), function(x) {
    if (is_category(column_kinds(list(x)))) {
      code <- run_column(list(x = x), list(new_op("fill", "x", "x", "factor", value = "\x1e")), "x")
      return(list(labels = levels(code), code = `attributes<-`(code, NULL)))
    }
    if (inherits(x, "integer64")) x <- as.character(x)
    values <- unique(x)
    labels <- if (is.character(x)) values else number_labels(as.double(values))
    list(code = match(x, values), labels = replace(labels, is.na(labels), "\x1e"))
  })
  Reduce(function(a, b) {
    pair <- a$code + (b$code - 1) * as.double(length(a$labels))
    firsts <- which(!duplicated(pair))
    labels <- paste(a$labels[a$code[firsts]], b$labels[b$code[firsts]], sep = "\x1f")
    list(code = match(pair, pair[firsts]), labels = labels)
  }, keys)
}

key_text <- function(labels, sep = ", ") {
  gsub("\x1f", sep, gsub("\x1e", "(missing)", labels, fixed = TRUE), fixed = TRUE)
}

group_statistics <- c(
  "count", "sum", "mean", "median", "quantile", "min", "max", "range", "sd", "var", "skewness",
  "kurtosis", "mean_deviation", "median_deviation", "n_distinct", "mode"
)

# A statistic of `x` for each group from 1 to `n_groups`.
describe_groups <- function(x, groups, n_groups, statistic, probability = NULL, weights = NULL) {
  if (is.unsorted(groups)) {
    order <- order(groups, method = "radix")
    return(
      describe_groups(x[order], groups[order], n_groups, statistic, probability, weights[order])
    )
  }
  options <- list(statistic = statistic, probability = probability)
  describe_groups_cpp(x, groups, n_groups, as.double(weights), options)
}

# A row for each statistic, and for a quantile each probability, with its `label`.
statistic_variants <- function(statistics, probs) {
  statistic <- rep(statistics, ifelse(statistics == "quantile", length(probs), 1))
  probability <- replace(rep(0.5, length(statistic)), statistic == "quantile", probs)
  label <- ifelse(statistic == "quantile", paste0("q", format_number(100 * probability)), statistic)
  new_table(statistic = statistic, probability = probability, label = label)
}

# A column as numbers: itself, or for a two-class outcome a hidden one that is 1 for the event.
numeric_view <- function(source, column, type) {
  outcome <- source$outcome
  is_plain <- identical(outcome$kind, "number") && !identical(outcome$type, "binary")
  if (!identical(column, outcome$column) || is_plain) {
    return(list(column = column))
  }
  check_outcome(outcome, type)
  if (outcome$type != "binary") {
    stop_prepline("outcome", column = column, c(
      "{.fn {type}} needs numbers or two classes, but {.var {column}} has more classes.",
      i = "Name numeric columns, or use {.fn encode_target}."
    ))
  }
  op <- outcome_op(outcome)
  op[c("output", "kind", "values")] <- list(hidden_name("event", source), "number", op$values - 1)
  list(column = op$output, ops = list(op[names(op) != "levels"]))
}
