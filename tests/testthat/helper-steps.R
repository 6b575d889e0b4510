# The steps that the contract holds to, each with options that make it act on mixed_table().
contract_steps <- function() {
  list(
    drop_nzv = drop_nzv(),
    drop_correlated = drop_correlated(),
    drop_collinear = drop_collinear(),
    merge_rare = merge_rare(threshold = 0.1),
    merge_chaid = merge_chaid(),
    bin_woe = bin_woe(special = 30),
    bin_woe_label = bin_woe(output = "label", unseen = "riskiest"),
    bin_quantile = bin_numeric(),
    bin_width = bin_numeric(method = "width", output = "number"),
    bin_kmeans = bin_numeric(method = "kmeans", bins = 4),
    bin_tree = bin_numeric(method = "tree", bins = 4),
    drop_weak = drop_weak(folds = "fold"),
    encode_target = encode_target(folds = "fold"),
    encode_dummy = encode_dummy(),
    impute_missing = impute_missing(),
    impute_mean = impute_missing(method = "mean"),
    impute_mode = impute_missing(method = "mode"),
    scale_columns = scale_columns()
  )
}

contract_table <- function(n = 600, seed = 1) {
  data <- mixed_table(n, seed)
  data$fold <- seq_len(n) %% 3
  data
}

fit_contract <- function(step, data = contract_table(), ...) {
  fit_recipe(y ~ . - fold, data, step, ...)
}

# New rows with unseen levels, fresh missing values and extremes.
awkward_rows <- function() {
  data <- contract_table(60, seed = 2)
  data$job[1:2] <- c("astronaut", "NA")
  data$region[3] <- NA
  data$age[4:5] <- c(NA, 30L)
  data$score[6:8] <- c(1e300, -1e300, NaN)
  data
}

for_each_step <- function(title, check) {
  steps <- contract_steps()
  for (name in names(steps)) {
    test_that(paste0(name, ": ", title), {
      check(steps[[name]])
    })
  }
}
