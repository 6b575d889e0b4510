# Finding the pairs of columns that an additive model lacks. Each column becomes a coarse axis, and
# a pair is a grid on two axes, whose prior leaves out what either could do alone.

most_paired_columns <- 16

most_axis_nodes <- 8

# In logs. By chance about one pair in a few hundred reaches it.
least_pair_evidence <- 3

# Terms for up to `most` pairs of the strongest `terms`, other than those named `taken`.
find_pairs <- function(terms, fit, most, taken, bar = NULL, sizes = c(getOption("x.axis", 10), getOption("x.fine", 24))) {
  strength <- sum_over_links(fit, term_strength)[names(terms)]
  chosen <- names(terms)[sort(utils::head(order(-strength), most_paired_columns))]
  effects <- lapply(chosen, function(name) fit$links[[1]]$terms[[name]]$values)
  grids <- lapply(sizes, function(size) {
    is_fine <- size > sizes[[1]]
    axes <- Filter(has_contrast, Map(pair_axis, terms[chosen], effects, size, is_fine))
    if (length(axes) > 1) scored_pairs(axes, fit, if (is_fine) " (fine)")
  })
  found <- unlist(grids, recursive = FALSE)
  evidence <- pluck_all(found, "evidence", 0)
  bar <- bar %||% evidence_bar(pluck_all(grids[[1]], "evidence", 0) / sqrt(length(fit$links)), 0.2, getOption("x.off", 0.5))
  is_fine <- seq_along(found) > length(grids[[1]])
  is_new <- evidence > ifelse(is_fine, getOption("x.finebar", 4), bar) * sqrt(length(fit$links)) & !names(found) %in% taken
  found <- found[is_new][order(-evidence[is_new])]
  # A pair's finer grid must wait to see what its coarse one leaves.
  found <- found[!duplicated(lapply(found, function(pair) names(pair$axes)))]
  terms <- lapply(utils::head(found, most), function(pair) pair_term(pair$axes, pair$variance))
  list(terms = terms, bar = bar)
}

scored_pairs <- function(axes, fit, suffix) {
  pairs <- utils::combn(length(axes), 2)
  scores <- Reduce(`+`, lapply(fit$links, function(link) {
    matrix(unlist(score_pairs_cpp(axes, pairs[1, ], pairs[2, ], link, thread_count())), 2)
  }))
  found <- lapply(seq_len(ncol(pairs)), function(i) {
    list(axes = axes[pairs[, i]], evidence = scores[1, i], variance = scores[2, i] / length(fit$links))
  })
  rlang::set_names(found, paste0(names(axes)[pairs[1, ]], ":", names(axes)[pairs[2, ]], suffix))
}

pair_term <- function(axes, variance) {
  sizes <- lengths(lapply(axes, `[[`, "n"))
  rows <- (axes[[1]]$rows - 1L) * sizes[[2]] + axes[[2]]$rows
  kernels <- Map(function(axis, size) if (!is.null(axis$kernels)) matrix(axis$kernels, size), axes, sizes)
  list(
    type = "pair", axes = lapply(axes, function(axis) axis[names(axis) != "rows"]), rows = rows,
    n = c(outer(axes[[2]]$n, axes[[1]]$n)) / sum(axes[[1]]$n),
    kernels = if (!is.null(kernels[[1]])) c(kronecker(kernels[[1]], kernels[[2]])),
    kinds = axes[[1]]$kinds,
    variance = variance, dispersion = max(axes[[1]]$dispersion, axes[[2]]$dispersion, 1)
  )
}

# A term's column in a few parts. The axis is a term too, whose `parts` give the node for each of
# those of the term that it `reads`.
pair_axis <- function(term, effects, most, is_fine) {
  reads <- if (term$type == "curve") curve_steps(term) else term
  n <- reads$n
  is_ordered <- reads$type == "steps" || reads$is_ordered
  placed <- seq_len(if (reads$type == "steps") length(reads$cuts) + 1 else length(n) - 1)
  placed <- placed[is_ordered | n[placed] > 0]
  if (!is_ordered) placed <- placed[order(effects[placed])]
  parts <- rep(NA_integer_, length(n))
  parts[placed] <- even_groups(n[placed], most)
  size <- max(parts, 0L, na.rm = TRUE)
  apart <- which(is.na(parts) & n > 0)
  parts[apart] <- size + 1L
  weights <- c(sum_by_group(cbind(n[!is.na(parts)]), parts[!is.na(parts)]))
  shares <- proportions(weights)
  kernel <- diag(length(weights))
  if (is_ordered && size > 2) {
    place <- seq_len(size) / size
    walk <- walk_kernel(place, proportions(weights[seq_len(size)]))
    kernel[seq_len(size), seq_len(size)] <- walk + getOption("x.nug", 0.4) * diag(size)
  }
  list(
    reads = reads[intersect(names(reads), c("type", "input", "cuts", "special", "keys", "key_nodes", "labels"))],
    parts = parts, n = weights, rows = or_else(parts, 1L)[reads$rows], input = term$input,
    kernels = if (!is_fine) c(centred_kernel(kernel, shares)),
    kinds = match(if (is_fine) "cell" else "pair", prior_kinds),
    dispersion = term$dispersion
  )
}

# A curve's rows by their nearest knot.
curve_steps <- function(term) {
  knots <- term$knots
  cuts <- knots[-1] / 2 + knots[-length(knots)] / 2
  nodes <- c(seq_along(knots), findInterval(term$special, cuts, left.open = TRUE) + 1L)
  nodes <- c(nodes, length(knots) + 1L)
  nearest <- if (is.integer(term$rows)) term$rows else ceiling(term$rows - 0.5)
  list(
    type = "steps", input = term$input, cuts = cuts, special = double(),
    n = c(sum_by_group(cbind(term$n), nodes)), rows = nodes[nearest]
  )
}

# The operation that gives one of `values` for each part of an axis, and NA for what it lacks.
axis_op <- function(axis, values, output) {
  op <- term_ops(axis$reads, values[axis$parts], output)[[1]]
  if (op$type == "cut") {
    ranges <- seq_along(op$cuts)
    is_same <- axis$parts[ranges] == axis$parts[ranges + 1]
    op$values <- op$values[c(!is_same, rep(TRUE, length(op$values) - length(ranges)))]
    op$cuts <- op$cuts[!is_same]
  }
  op
}

pair_ops <- function(term, values, output) {
  sizes <- lengths(lapply(term$axes, `[[`, "n"))
  parts <- paste(output, c("across", "down"))
  list(
    axis_op(term$axes[[1]], (seq_len(sizes[[1]]) - 1) * sizes[[2]], parts[[1]]),
    axis_op(term$axes[[2]], as.double(seq_len(sizes[[2]])), parts[[2]]),
    op_linear(parts, output, c(1, 1)),
    op_cut(output, seq_along(values[-1]) + 0.5, c(values, 0))
  )
}

axis_labels <- function(axis) {
  op <- axis_op(axis, as.double(seq_along(axis$n)), "part")
  labels <- rep("(missing)", length(axis$n))
  if (op$type == "cut") {
    if (length(op$special) > 0 && !is.na(axis$parts[[length(axis$reads$cuts) + 2]])) {
      labels[[length(labels)]] <- "(other)"
    }
    return(replace(labels, seq_len(length(op$cuts) + 1), interval_labels(signif(op$cuts, 12))))
  }
  parts <- op$values[seq_along(op$keys)]
  named <- group_labels(op$keys[!is.na(parts)], parts[!is.na(parts)], most = 30)
  replace(labels, seq_along(named), named)
}
