# Pairs on a joint card. Each becomes a category, whose levels are the cells of a small grid.

card_axis_nodes <- 4

with_card_pairs <- function(source, model, most) {
  pairs <- find_pairs(
    start_pair_search(model$terms, model$fit, card_axis_nodes), model$fit, most
  )$terms
  if (length(pairs) == 0) {
    return(source)
  }
  grids <- lapply(unname(pairs), function(pair) {
    columns <- names(pair$axes)
    labels <- Map(function(column, axis) paste(column, axis_labels(axis)), columns, pair$axes)
    labels <- make.unique(paste(rep(labels[[1]], each = length(labels[[2]])), "&", labels[[2]]))
    output <- unused_label(paste(columns, collapse = "_x_"), names(source_kinds(source)))
    ops <- pair_ops(pair, seq_along(labels), hidden_name(output, source))
    cell <- ops[[4]]
    ops[[4]] <- op_cut(
      cell$input, cell$cuts, c(seq_along(labels), NA), levels = labels, output = output
    )
    list(columns = columns, output = output, ops = ops)
  })
  step <- new_step("add_grids", list(), list(grids = grids))
  step$selection <- unique(unlist(lapply(grids, `[[`, "columns")))
  fit_step(source, step, "")
}

define_step("add_grids",
  !!!feature_traits,
  accepts = c("number", category_kinds),
  why = "two columns tell more together than apart",
  fit = function(source, columns, options) {
    gather_features(lapply(options$grids, function(grid) {
      new_features(grid$ops, grid$columns[[1]], grid$output, paste("grid with", grid$columns[[2]]))
    }))
  }
)
