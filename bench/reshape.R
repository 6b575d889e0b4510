# Times transforms, sparse dummies and profiling beside their peers: Rscript bench/reshape.R

source("bench/helpers.R")
install_missing(c("Matrix", "recipes", "skimr"))
data <- loans(1e6)

peer <- recipes::step_YeoJohnson(
  recipes::recipe(y ~ ., utils::head(data)), recipes::all_numeric_predictors()
)
compare(
  "fit transform_power(), 20 columns", function() fit_recipe(y ~ ., data, transform_power()),
  "recipes::step_YeoJohnson()", function() {
    recipes::prep(peer, data, strings_as_factors = FALSE, retain = FALSE)
  }
)

categories <- data[sprintf("c%02d", 1:10)]
compare(
  "fit and apply sparse dummies, 10 columns", function() {
    predict(fit_recipe(~., categories, encode_dummy()), categories, as = "sparse")
  },
  "sparse.model.matrix()", function() Matrix::sparse.model.matrix(~., categories)
)

compare(
  "profile_data()", function() profile_data(data), "skimr::skim()", function() skimr::skim(data)
)
