# A million rows of loans().

delayedAssign("data", loans(1e6))
fit <- function(...) function() fit_recipe(y ~ ., data, ...)
woebin <- function() scorecard::woebin(data, "y", no_cores = 2, check_cate_num = FALSE)

compare(
  "long", "fit bin_woe()", fit(bin_woe()), read_floor(data),
  peer("scorecard::woebin()", woebin,
    function(rec, bins) alike_iv(rec, vapply(bins, function(x) x$total_iv[[1]], 0)),
    target = 200
  ),
  obwoe_peer(data, 25)
)

compare(
  "long", "fit drop_nzv()", fit(drop_nzv()), read_floor(data),
  peer("counting with collapse", nzv_by_hand(data), same_counts, target = 1.5)
)

compare(
  "long", "fit and apply impute, merge, scale", fit_and_apply(data, plain_plan()), copy_floor(data),
  peer(
    "recipes", function() recipes::bake(recipes::prep(plain_recipe(data), data), NULL), same_cells,
    12
  ),
  peer("by hand in collapse", plain_by_hand(data), same_cells, target = 1)
)

mixes <- list(
  `impute, scale` = list(impute_missing(), scale_columns()), `bin_woe()` = bin_woe(),
  `encode_target()` = encode_target(),
  `all four` = list(impute_missing(), scale_columns(), encode_target(), bin_woe(x01:x20))
)
for (name in names(mixes)) {
  delayedAssign("rec", fit_recipe(y ~ ., data, mixes[[name]]))
  compare("long", paste("predict:", name), predicting(rec, data), copy_floor(data), copy_peer(data))
}
delayedAssign("fresh", loans(1e6, seed = 2))
compare(
  "long", "predict: encode_target(), new rows",
  predicting(fit_recipe(y ~ ., data, encode_target()), fresh), copy_floor(fresh), copy_peer(fresh)
)
# Without the search for training rows, which reads the whole table once more.
compare(
  "long", "predict: all four, training = FALSE", function() predict(rec, data, training = FALSE),
  copy_floor(data), copy_peer(data)
)

compare(
  "long", "fit_scorecard()", function() fit_scorecard(y ~ ., data), read_floor(data),
  peer("woebin(), woebin_ply(), glm()", function() {
    stats::fitted(
      stats::glm(y ~ ., stats::binomial, scorecard::woebin_ply(data, woebin(), no_cores = 2))
    )
  }, function(card, risk) stats::cor(predict(card, data), risk) > 0.95)
)

delayedAssign("categories", data[c("y", sprintf("c%02d", 1:10))])
compare(
  "long", "fit and apply encode_target()", fit_and_apply(categories, encode_target(smoothing = 0)),
  copy_floor(categories),
  peer("out-of-fold means in collapse", function() {
    fold <- seq_len(nrow(categories)) %% 5L
    y <- as.double(categories$y)
    lapply(categories[-1], function(x) {
      level <- collapse::group(x)
      cell <- collapse::GRP(list(level, fold), sort = FALSE)
      (collapse::fsum(y, level, TRA = "fill") - collapse::fsum(y, cell, TRA = "fill")) /
        (collapse::GRPN(level) - collapse::GRPN(cell))
    })
  }, function(ours, theirs) is_close(as.list(ours[1:10]), theirs, 0.05))
)

compare(
  "long", "fit and apply sparse dummies", fit_and_apply(categories, encode_dummy(), as = "sparse"),
  copy_floor(categories),
  peer("Matrix::sparse.model.matrix()", function() Matrix::sparse.model.matrix(y ~ ., categories),
    function(ours, theirs) is_close(Matrix::colSums(ours), Matrix::colSums(theirs)[-1]),
    target = 10
  )
)

compare(
  "long", "fit transform_power()", fit(transform_power()), read_floor(data),
  peer("recipes::step_YeoJohnson()", function() {
    recipe <- recipes::step_YeoJohnson(base_recipe(data), recipes::all_numeric_predictors())
    recipes::prep(recipe, data, retain = FALSE)$steps[[1]]$lambdas
  }, function(rec, lambdas) is_close(tidy(rec, 1)$lambda, lambdas, 0.01))
)

compare(
  "long", "profile_data()", function() profile_data(data), read_floor(data),
  peer("skimr::skim()", function() skimr::skim(data), function(ours, theirs) {
    is_close(ours$median[match(theirs$skim_variable, ours$column)], theirs$numeric.p50)
  }, target = 10)
)

delayedAssign("data", loans(1e7))
compare(
  "longer", "fit drop_nzv()", fit(drop_nzv()), read_floor(data),
  peer("counting with collapse", nzv_by_hand(data), same_counts)
)
compare("longer", "fit bin_woe()", fit(bin_woe()), read_floor(data), obwoe_peer(data, NA))
compare(
  "longer", "fit and apply impute, merge, scale", fit_and_apply(data, plain_plan()),
  copy_floor(data), peer("by hand in collapse", plain_by_hand(data), same_cells)
)
