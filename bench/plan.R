# Cross-validated AUC of glm() after the default plan and after the peers': Rscript bench/plan.R

source("bench/helpers.R")
install_missing(c("modeldata", "recipes", "scorecard", "vtreat"))
source(shared("bench", "tables.R"))

# Each gives the prepared training and test tables.
preparers <- list(
  prepline = function(train, test) {
    rec <- fit_recipe(y ~ ., train, plan_default())
    list(predict(rec, train), predict(rec, test))
  },
  vtreat = function(train, test) {
    set.seed(1)
    fit <- vtreat::mkCrossFrameCExperiment(
      train, setdiff(names(train), "y"), "y", 1,
      verbose = FALSE
    )
    list(fit$crossFrame, vtreat::prepare(fit$treatments, test))
  },
  recipes = function(train, test) {
    rec <- recipes::recipe(y ~ ., train) |>
      recipes::step_impute_median(recipes::all_numeric_predictors()) |>
      recipes::step_novel(recipes::all_nominal_predictors()) |>
      recipes::step_unknown(recipes::all_nominal_predictors()) |>
      recipes::step_other(recipes::all_nominal_predictors(), threshold = 0.01, other = "pooled") |>
      recipes::step_dummy(recipes::all_nominal_predictors()) |>
      recipes::step_zv(recipes::all_predictors()) |>
      recipes::step_normalize(recipes::all_predictors()) |>
      recipes::prep(train)
    list(recipes::bake(rec, NULL), recipes::bake(rec, test))
  }
)

cross_validated_auc <- function(data, prepare) {
  fold <- seq_len(nrow(data)) %% 5
  mean(vapply(0:4, function(k) {
    suppressWarnings({
      prepared <- quietly(prepare(data[fold != k, ], data[fold == k, ]))
      model <- stats::glm(y ~ ., stats::binomial, prepared[[1]])
      metric_auc(data$y[fold == k], predict(model, prepared[[2]]))
    })
  }, 0))
}

tables <- real_tables(shared("data"))
auc <- sapply(preparers, function(prepare) vapply(tables, cross_validated_auc, 0, prepare))
print(round(rbind(auc, mean = colMeans(auc)), 4))
