geohash_symbols <- c(0:9, setdiff(letters, c("a", "i", "l", "o")))

#' Add the geohash of a place
#'
#' A geohash is a short code, such as `ezs42`, for a cell of a grid over the Earth. Each further
#' symbol names a smaller cell inside the last. This step adds the cell of each row's place as
#' `geohash_<precision>`, so that you can group nearby places. It is best used as a key for
#' [add_group_stats()] or [add_joined()], and not as one more category. A point on a border belongs
#' to the cell north or east of it. Coordinates are checked as in [add_distance()].
#'
#' For each place in `to`, it also compares the row's geohash with that place's.
#' `geohash_prefix_<name>` counts the symbols that agree from the start, `geohash_same_<name>` the
#' positions that agree anywhere, and `geohash_shared_<name>` the distinct symbols that both have.
#' Only for the first does a high value always mean that the places are near.
#'
#' `decode_geohash()` turns geohashes back into coordinates.
#'
#' A missing coordinate or hash gives `NA`.
#'
#' @inheritParams add_distance
#' @param precision The number of symbols, up to 12. Five give cells of about 5 km.
#' @param x The geohashes to decode, as text.
#' @return A step for [fit_recipe()], whose table is as for [add_distance()]. `decode_geohash()`
#'   returns a data frame of each centre's `lat` and `lon`, and half the cell's size in each.
#' @inherit add_lags references
#' @family place steps
#' @examples
#' flats <- data.frame(lat = c(54.9738, 55.0456), lon = c(83.086, 82.9192))
#' predict(fit_recipe(~., flats, add_geohash(lat, lon, to = c(55.0415, 82.9346))), flats)
#' decode_geohash("ezs42")
#' @export
add_geohash <- function(lat, lon, precision = 5, to = NULL) {
  check_number(precision, min = 1, max = 12, whole = TRUE)
  options <- place_options(rlang::enquo(lat), rlang::enquo(lon))
  to <- if (!is.null(to)) named_places(to)
  new_step("add_geohash", list(), c(options, list(precision = precision, to = to)))
}

define_step("add_geohash",
  !!!feature_traits,
  reads = function(options) place_columns(options),
  why = "neighbours can be grouped by their cell",
  fit = function(source, columns, options) {
    here <- symbol_chain(source, options[c("lat", "lon")], options$precision, "here")
    output <- paste0("geohash_", options$precision)
    fits <- Map(function(place, name) {
      there <- symbol_chain(source, place, options$precision, "there")
      trees <- nearness_trees(here$symbols, there$symbols)
      outputs <- paste("geohash", names(trees), name, sep = "_")
      ops <- c(there$ops, unname(Map(op_expression, outputs, trees)))
      new_features(ops, columns[[1]], outputs, names(trees))
    }, options$to, names(options$to))
    ops <- c(here$ops, spelling_ops(source, here$symbols, output))
    gather_features(c(list(new_features(ops, columns[[1]], output, "geohash")), fits))
  }
)

# For each of a hash's bits, its axis and how many halvings of that axis it is.
geohash_bits <- function(precision) {
  bit <- seq_len(5 * precision)
  new_table(
    symbol = (bit + 4) %/% 5, axis = c("y", "x")[1 + bit %% 2], depth = (bit + 1) %/% 2,
    worth = 2^(4:0)
  )
}

# Trees for the number of each symbol, from 0 to 31.
symbol_chain <- function(source, place, precision, stem) {
  chain <- place_chain(source, place, stem)
  bits <- geohash_bits(precision)
  terms <- Map(function(axis, depth, worth) {
    x <- as.symbol(axis)
    bquote(.(worth) * (floor(.(x) * .(2^depth)) - 2 * floor(.(x) * .(2^(depth - 1)))))
  }, bits$axis, bits$depth, bits$worth)
  symbols <- lapply(split(terms, bits$symbol), Reduce, f = function(a, b) call("+", a, b))
  names(symbols) <- paste0("symbol", names(symbols))
  shares <- expression(
    x = pmin((lon + 180) / 360, 1 - 1e-15), y = pmin((lat + 90) / 180, 1 - 1e-15)
  )
  rest <- formula_chain(source, stem, c(shares, symbols), chain$trees)
  list(ops = c(chain$ops, rest$ops), symbols = unname(rest$trees[names(symbols)]))
}

spelling_ops <- function(source, symbols, output) {
  letters <- lapply(symbols, function(tree) {
    letter <- paste(tree$column, "letter")
    op_cut(tree$column, 0:30, c(1:32, NA), levels = geohash_symbols, output = letter)
  })
  joined <- hidden_name("geohash", source)
  test <- hidden_name("placeless", source)
  c(letters, ops_join(op_outputs(letters), joined, sep = ""), list(
    op_expression(test, tree_call("is.na", symbols[1])),
    op_replace(c(joined, test), output)
  ))
}

nearness_trees <- function(a, b) {
  equal <- function(x, y) tree_call("==", list(x, y))
  among <- function(x, others) tree_call("pmax", c(lapply(others, equal, x), 0))
  agree <- Map(equal, a, b)
  list(
    prefix = tree_call("+", lapply(seq_along(a), function(k) tree_call("*", agree[seq_len(k)]))),
    same = tree_call("+", agree),
    shared = tree_call("+", lapply(seq_along(a), function(k) {
      tree_call(">", list(among(a[[k]], b), among(a[[k]], a[seq_len(k - 1)])))
    }))
  )
}

#' @rdname add_geohash
#' @export
decode_geohash <- function(x) {
  if (is.factor(x)) x <- as.character(x)
  if (!is.character(x) || !all(is.na(x) | grepl("^[0-9b-hjkmnp-z]{1,12}$", x, perl = TRUE))) {
    stop_argument("x", "geohashes of up to 12 lower-case symbols", x)
  }
  low <- size <- list(x = double(length(x)), y = double(length(x)))
  bits <- geohash_bits(max(nchar(x), 1, na.rm = TRUE))
  for (place in unique(bits$symbol)) {
    # The 33rd entry is for a code that has ended.
    number <- match(substr(x, place, place), geohash_symbols, nomatch = 33L)
    for (axis in names(low)) {
      own <- take_rows(bits, bits$symbol == place & bits$axis == axis)
      offsets <- (outer(0:31, own$worth, `%/%`) %% 2) %*% 2^-own$depth
      low[[axis]] <- low[[axis]] + c(offsets, 0)[number]
      size[[axis]][number <= 32] <- 2^-max(own$depth)
    }
  }
  size <- lapply(size, replace, is.na(x), NA)
  new_table(
    lat = 180 * (low$y + size$y / 2) - 90, lon = 360 * (low$x + size$x / 2) - 180,
    lat_error = 90 * size$y, lon_error = 180 * size$x
  )
}
