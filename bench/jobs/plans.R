# The tables and plans that several jobs share, and the same work in the peers.

wide_table <- function(n_rows, n_columns) {
  set.seed(1)
  columns <- lapply(seq_len(n_columns), function(j) {
    replace(stats::rnorm(n_rows), j %% n_rows + 1, NA)
  })
  names(columns) <- paste0("x", seq_len(n_columns))
  list2DF(c(list(y = stats::rbinom(n_rows, 1, 0.3)), columns))
}

levels_table <- function(n_levels) {
  set.seed(1)
  data.frame(
    y = stats::rbinom(2 * n_levels, 1, 0.3),
    id = sample(sprintf("user-%07d", seq_len(n_levels)))[sample(2 * n_levels) %% n_levels + 1]
  )
}

plain_plan <- function() list(impute_missing(method = "median"), merge_rare(), scale_columns())

fit_and_apply <- function(data, plan, ...) {
  force(list(data, plan))
  function() predict(fit_recipe(y ~ ., data, plan), data, training = TRUE, ...)
}

# The fit is made first, so that it counts in neither the time nor the peak.
predicting <- function(fit, data) {
  force(list(fit, data))
  function() predict(fit, data)
}

# Roles are set directly, since recipes' formula fails on a wide table.
base_recipe <- function(data) {
  roles <- ifelse(names(data) == "y", "outcome", "predictor")
  recipes::recipe(utils::head(data), vars = names(data), roles = roles)
}

plain_recipe <- function(data) {
  base_recipe(data) |>
    recipes::step_impute_median(recipes::all_numeric_predictors()) |>
    recipes::step_other(recipes::all_nominal_predictors(), threshold = 0.01, other = "other") |>
    recipes::step_normalize(recipes::all_numeric_predictors())
}

plain_by_hand <- function(data) {
  function() {
    lapply(data[names(data) != "y"], function(x) {
      if (is.numeric(x)) {
        return(collapse::fscale(collapse::fmedian(x, TRA = "replace_na")))
      }
      x <- collapse::qF(x, sort = FALSE)
      is_kept <- tabulate(x) >= 0.01 * length(x)
      codes <- ifelse(is_kept, cumsum(is_kept), sum(is_kept) + 1L)[x]
      structure(codes, levels = c(levels(x)[is_kept], "other"), class = "factor")
    })
  }
}

same_cells <- function(ours, theirs) {
  cells <- function(x) if (is.numeric(x)) utils::head(x, 1e4) else tolower(utils::head(x, 1e4))
  names <- setdiff(names(ours), "y")
  is_close(lapply(ours[names], cells), lapply(theirs[names], cells))
}

nzv_by_hand <- function(data) {
  function() {
    vapply(data[names(data) != "y"], function(x) {
      counts <- collapse::GRPN(collapse::group(collapse::na_rm(x)), expand = FALSE)
      first <- which.max(counts)
      c(counts[[first]] / max(counts[-first]), 100 * length(counts) / length(x))
    }, c(0, 0))
  }
}

same_counts <- function(rec, theirs) {
  is_close(c(t(tidy(rec, 1)[c("freq_ratio", "percent_unique")])), c(theirs))
}

# Binnings differ by design, so they agree if their information values do. A peer that pools rare
# levels finds less in a text column, so there ours must only not fall short.
alike_iv <- function(rec, iv) {
  ours <- tidy(rec, "bin_woe", detail = "columns")
  iv <- iv[ours$column]
  is_number <- rec$program$inputs[ours$column] == "number"
  stats::cor(ours$iv[is_number], iv[is_number]) > 0.9 && all(ours$iv > iv - 0.02)
}

obwoe_peer <- function(data, target) {
  # The peer fails on missing numbers.
  data[is.na(data)] <- 0
  peer("OptimalBinningWoE::obwoe()", function() OptimalBinningWoE::obwoe(data, target = "y"),
    function(rec, fit) alike_iv(rec, stats::setNames(fit$summary$total_iv, fit$summary$feature)),
    target = target
  )
}

copy_peer <- function(data) {
  peer("data.table::copy()", copy_floor(data), function(a, b) nrow(a) == nrow(b), target = 0.5)
}
