# Where an edited column's special and missing values go. Its `placement` has:
#
#   special     all its special values
#   special_as  for a number, the value whose bin each of those shares, or NA for a bin of its own
#   missing_as  the same for missing, if it shares a bin
#
# A special level that is merged with another bin becomes an ordinary level.

# `bins` is as from column_bins().
current_placement <- function(step, column, bins) {
  placement <- step$options$placements[[column]]
  if (!is.null(placement)) {
    return(placement)
  }
  table <- bins$table
  special <- bins$levels$level[bins$levels$is_special]
  if (bins$is_number) special <- table$lower[which(table$lower == table$upper)]
  anchor <- step$options$missing_as
  if (column %in% names(anchor)) anchor <- anchor[[column]]
  without_nulls(list(
    special = special, special_as = if (bins$is_number) rep(NA_real_, length(special)),
    missing_as = if (sum(bins$rows %in% bins$missing) > 1) unname(anchor)
  ))
}

# A value at an interval's upper end, or just under it if that one is special.
inside_interval <- function(end, special) {
  if (end %in% special) end - max(abs(end) * 2^-51, 1e-300) else end
}

# Whatever shares the bin of a value `from` goes to that of the value `to`.
with_anchor <- function(placement, from, to) {
  placement$special_as[placement$special_as %in% from] <- to
  if (any(placement[["missing_as"]] %in% from)) placement$missing_as <- if (!is.na(to)) to
  placement
}

placed_numbers <- function(placement, action, value, bins) {
  special <- placement$special
  if (action == "special") {
    return(Reduce(with_special_number, value[!is.na(value)], placement))
  }
  if (action == "move") {
    # What shares an interval is tied to its upper end, and so follows that.
    ends <- bins$table$upper[bins$ordinary]
    from <- inside_interval(ends[format_number(ends) == format_number(value[[1]])][[1]], special)
    placement <- with_anchor(placement, from, inside_interval(value[[2]], special))
  }
  if (action == "merge") {
    first <- value[[1]]
    anchor <- c(-Inf, bins$table$upper[-1])[[first]]
    if (first %in% bins$ordinary) anchor <- inside_interval(anchor, special)
    moved <- setdiff(value[-1], bins$ordinary)
    homes <- utils::tail(utils::head(bins$rows, -1), length(special))
    placement$special_as[homes %in% moved] <- anchor
    if (bins$missing %in% moved) placement$missing_as <- anchor
  }
  placement
}

with_special_number <- function(placement, value) {
  at <- match(value, placement$special)
  if (is.na(at)) {
    placement <- with_anchor(placement, value, inside_interval(value, value))
    sorted <- order(c(placement$special, value))
    placement$special <- c(placement$special, as.double(value))[sorted]
    placement$special_as <- c(placement$special_as, NA)[sorted]
    return(placement)
  }
  # Those that shared its bin stay together.
  heir <- placement$special[match(value, placement$special_as)]
  placement <- with_anchor(placement, value, heir)
  placement$special_as[placement$special %in% c(value, heir)] <- NA
  placement
}

placed_levels <- function(placement, action, value, bins) {
  levels <- bins$levels
  if (action == "special") {
    special <- union(placement$special, value[!is.na(value)])
    anchor <- placement[["missing_as"]]
    if (any(anchor %in% setdiff(special, placement$special))) {
      mates <- setdiff(levels$level[levels$number %in% bins$missing], special)
      placement$missing_as <- c(mates, anchor)[[1]]
    }
    placement$special <- sort_bytes(special)
  }
  if (action == "merge") {
    merged <- take_rows(levels, levels$number %in% value)
    if (length(unique(merged$number)) > 1) {
      placement$special <- setdiff(placement$special, merged$level)
    }
    if (bins$missing %in% setdiff(value, merged$number)) placement$missing_as <- merged$level[[1]]
  }
  placement
}
