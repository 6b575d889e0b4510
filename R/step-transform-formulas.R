# Each transform and its inverse, as formulas of x. `z` is x shifted and held above the floor.
fixed_transforms <- list(
  reciprocal = rlang::exprs(1 / z, 1 / x - offset),
  negative_reciprocal = rlang::exprs(-1 / z, -1 / x - offset),
  log = rlang::exprs(log(z), exp(x) - offset),
  log_mean = rlang::exprs(log(z / mean + k), (exp(x) - k) * mean - offset),
  fourth_root = rlang::exprs(sign(x) * sqrt(sqrt(abs(x))), sign(x) * x^4),
  cube_root = rlang::exprs(sign(x) * abs(x)^(1 / 3), x^3),
  sqrt = rlang::exprs(sign(x) * sqrt(abs(x)), sign(x) * x^2),
  exp = rlang::exprs(exp(pmin(x, 700)), log(x)),
  reflected_log = rlang::exprs(log(pmax(top - x, floor)), top - exp(x)),
  reflected_sqrt = rlang::exprs(sqrt(pmax(top - x, 0)), top - x^2),
  cube = rlang::exprs(x * x * x, sign(x) * abs(x)^(1 / 3)),
  square = rlang::exprs(x * x, sqrt(x))
)

positive_methods <- c("reciprocal", "negative_reciprocal", "log", "log_mean", "box_cox")

suits_range <- function(method, sketch, options) {
  x <- sketch$value
  if (method %in% positive_methods) {
    shifted <- x + options$offset
    is_valid <- !is.null(options$floor) || all(shifted > 0 | (shifted == 0 & method != "box_cox"))
    return(is_valid && (method != "log_mean" || isTRUE(sum(shifted * sketch$weight) > 0)))
  }
  method != "exp" || all(x <= 700)
}

transform_floor <- function(sketch, options) {
  shifted <- sketch$value + options$offset
  options$floor %||% min(0.001, shifted[shifted > 0])
}

transform_op <- function(column, method, sketch, options) {
  if (method == "none") {
    return(NULL)
  }
  if (method == "rank_normal") {
    return(rank_normal_op(column, sketch))
  }
  x <- tree_column(column)
  floor <- transform_floor(sketch, options)
  z <- as_tree(quote(pmax(x + offset, floor)), x = x, offset = options$offset, floor = floor)
  trees <- switch(method,
    box_cox = list(
      power_tree(z, options$lambda),
      as_tree(quote(y - offset), y = root_tree(x, options$lambda), offset = options$offset)
    ),
    yeo_johnson = yeo_johnson_trees(x, options$lambda),
    lapply(
      fixed_transforms[[method]], as_tree,
      x = x, z = z, offset = options$offset, k = options$k, floor = floor,
      mean = stats::weighted.mean(sketch$value, sketch$weight) + options$offset,
      top = c(rev(sketch$value), 0)[[1]] + 1
    )
  )
  # A square forgets the sign.
  is_invertible <- method != "square" || all(sketch$value >= 0)
  c(op_expression(column, trees[[1]]), if (is_invertible) list(inverse = trees[[2]]))
}

power_tree <- function(x, lambda) {
  as_tree(if (abs(lambda) < 1e-6) quote(log(x)) else quote((x^p - 1) / p), x = x, p = lambda)
}

# Beyond the transform's range the result is its limit.
root_tree <- function(x, lambda) {
  formula <- if (abs(lambda) < 1e-6) quote(exp(x)) else quote(pmax(p * x + 1, 0)^(1 / p))
  as_tree(formula, x = x, p = lambda)
}

yeo_johnson_trees <- function(x, lambda) {
  size <- as_tree(quote(abs(x)), x = x)
  shifted <- as_tree(quote(x + 1), x = size)
  branches <- function(formula, tree_of, y) {
    as_tree(formula, x = x, a = tree_of(y, lambda), b = tree_of(y, 2 - lambda))
  }
  list(
    branches(quote(ifelse(x >= 0, a, -b)), power_tree, shifted),
    branches(quote(ifelse(x >= 0, a - 1, 1 - b)), root_tree, size)
  )
}

rank_normal_op <- function(column, sketch) {
  score <- stats::qnorm((cumsum(sketch$weight) - sketch$weight / 2) / sum(sketch$weight))
  is_kept <- length(score) <= 200 | !duplicated(round(score * 20)) |
    seq_along(score) == length(score)
  op_interpolate(column, sketch$value[is_kept], score[is_kept])
}

sketch_values <- function(sketch, op) {
  x <- sketch$value
  if (is.null(op)) x else run_column(rlang::set_names(list(x), op$input), list(op), op$output)
}

sketch_skewness <- function(sketch, op) {
  x <- sketch_values(sketch, op)
  n <- sum(sketch$weight)
  gap <- x - sum(sketch$weight * x) / n
  gap <- gap / max(abs(gap), 0)
  skewness <- sum(sketch$weight * gap^3) / n / (sum(sketch$weight * gap^2) / n)^1.5
  if (n >= 3 && is.finite(skewness)) adjusted_skewness(skewness, n) else NA_real_
}

skewness_by_method <- function(sketch, options) {
  methods <- c("none", names(fixed_transforms))
  is_signed <- methods == "square" & any(sketch$value < 0)
  methods <- methods[vapply(methods, suits_range, TRUE, sketch, options) & !is_signed]
  after <- function(method) sketch_skewness(sketch, transform_op("x", method, sketch, options))
  vapply(methods, after, 0)
}

best_power <- function(method, sketch, options) {
  x <- sketch$value
  w <- sketch$weight / sum(sketch$weight)
  is_low <- method == "yeo_johnson" & x < 0
  logs <- log1p(abs(x))
  if (method == "box_cox") logs <- log(pmax(x + options$offset, transform_floor(sketch, options)))
  signed <- ifelse(is_low, -logs, logs)
  n <- sum(sketch$weight)
  position <- (cumsum(sketch$weight) - sketch$weight / 2 + 0.5 - 0.3175) / (n + 0.365)
  ends <- c(1, length(x))[sketch$weight[c(1, length(x))] == 1]
  position[ends] <- ifelse(ends == 1, 1 - 0.5^(1 / n), 0.5^(1 / n))
  normal <- stats::qnorm(position) - sum(w * stats::qnorm(position))
  low <- logs[is_low]
  high <- logs[!is_low]
  powered <- function(logs, power) if (power == 0) logs else expm1(power * logs) / power
  quality <- function(lambda) {
    # The values ascend, so the negative ones come first.
    y <- c(-powered(low, 2 - lambda), powered(high, lambda))
    y <- y - sum(w * y)
    if (options$criterion == "correlation") {
      return(sum(w * y * normal) / sqrt(sum(w * y^2)))
    }
    (lambda - 1) * sum(w * signed) - log(sum(w * y^2)) / 2
  }
  # Powers of the values stay between exp(-18), to keep digits beside 1, and exp(300).
  allowed <- function(logs) {
    c(
      -min(18 / logs[logs > 0], 300 / -logs[logs < 0], 7),
      min(300 / logs[logs > 0], 18 / -logs[logs < 0], 7)
    )
  }
  limits <- rbind(c(-5, 5), allowed(high), 2 - rev(allowed(low)))
  interval <- c(max(limits[, 1]), min(limits[, 2]))
  if (interval[[1]] >= interval[[2]]) {
    return(1)
  }
  round(stats::optimize(quality, interval, maximum = TRUE, tol = 1e-8)$maximum, 5)
}
