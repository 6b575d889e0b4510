# Times the steps beside their peers: Rscript bench/speed.R

source("bench/helpers.R")
install_missing(c("recipes", "scorecard", "vtreat"))
data <- loans(1e6)

binned <- fit_recipe(y ~ ., data, bin_woe())
peer_bins <- NULL
compare(
  "fit bin_woe(), 30 columns", function() fit_recipe(y ~ ., data, bin_woe()),
  "scorecard::woebin()", function() {
    peer_bins <<- scorecard::woebin(data, "y", no_cores = 2, check_cate_num = FALSE)
  }
)
compare(
  "predict with it", function() predict(binned, data),
  "scorecard::woebin_ply()", function() scorecard::woebin_ply(data, peer_bins, no_cores = 2)
)

base <- recipes::recipe(y ~ ., utils::head(data))
prepare <- function(recipe) recipes::prep(recipe, data, strings_as_factors = FALSE, retain = FALSE)
compare(
  "fit drop_nzv()", function() fit_recipe(y ~ ., data, drop_nzv()),
  "recipes::step_nzv()", function() prepare(recipes::step_nzv(base, recipes::all_predictors()))
)

categories <- data[seq_len(1e5), c("y", sprintf("c%02d", 1:10))]
compare(
  "fit and apply encode_target(), 100,000 rows", function() {
    predict(fit_recipe(y ~ ., categories, encode_target()), categories, training = TRUE)
  },
  "vtreat's cross frame", function() {
    vtreat::mkCrossFrameCExperiment(
      categories, names(categories)[-1], "y", 1,
      codeRestriction = "catB", ncross = 5, verbose = FALSE
    )
  }
)

plain <- list(impute_missing(method = "median"), merge_rare(), scale_columns())
peer_plain <- base |>
  recipes::step_impute_median(recipes::all_numeric_predictors()) |>
  recipes::step_other(recipes::all_nominal_predictors(), threshold = 0.01) |>
  recipes::step_normalize(recipes::all_numeric_predictors())
compare(
  "fit and apply impute, merge_rare(), scale", function() {
    predict(fit_recipe(y ~ ., data, plain), data)
  },
  "recipes", function() recipes::bake(recipes::prep(peer_plain, data), NULL)
)

ours <- fit_recipe(y ~ ., data, plain)
theirs <- recipes::prep(peer_plain, data, retain = FALSE)
row <- data[1, ]
compare(
  "that recipe on one row", function() predict(ours, row),
  "recipes::bake()", function() recipes::bake(theirs, row),
  batch = 100
)
