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
    impute_by = impute_missing(by = c("status", "note"), indicators = TRUE),
    impute_below = impute_missing(method = "below"),
    impute_chaid = impute_missing(method = "chaid"),
    impute_neighbours = impute_missing(method = "neighbours"),
    clean_types = clean_types(),
    clean_codes = clean_types(2, to = "factor"),
    clean_strings = clean_strings(),
    clean_patterns = clean_strings(
      replace = c(er = "$1\\"), extract = "[^ ]+", case = "upper", transliterate = TRUE
    ),
    clean_values = clean_values(
      twin = twin^2 > 4 | log(spare) / 0 > 1 | note == "Seen" ~ sqrt(twin),
      status = total %in% NA | status != "Single" & !(twin > 0) ~ price
    ),
    recode_levels = recode_levels(map = c(clerk = "office", west = NA)),
    drop_columns = drop_columns(copy),
    drop_missing = drop_missing(),
    drop_identifiers = drop_identifiers(),
    drop_duplicates = drop_duplicates(),
    merge_unseen = merge_unseen(method = "rarest"),
    merge_sorted = merge_sorted(max_levels = 2),
    clip_outliers = clip_outliers(),
    clip_mad = clip_outliers(method = "mad"),
    transform_power = transform_power(),
    transform_best = transform_power(method = "best"),
    transform_rank = transform_power(method = "rank_normal"),
    normalize_rows = normalize_rows(),
    encode_effect = encode_dummy(method = "effect"),
    encode_ordinal = encode_ordinal(order = "frequency"),
    encode_ranked = encode_ordinal(order = "outcome", folds = "fold"),
    encode_frequency = encode_frequency(5:6, combine = TRUE),
    encode_binary = encode_binary(),
    encode_hash = encode_hash(buckets = 7),
    bundle_columns = bundle_columns(),
    scale_robust = scale_columns(method = "robust"),
    scale_columns = scale_columns()
  )
}

contract_table <- function(n = 600, seed = 1) {
  data <- mixed_table(n, seed)
  row <- seq_len(n)
  data$fold <- row %% 3
  data$spare <- ifelse(row %% 100 == 1, 2.5, 0)
  data$copy <- data$stuck
  data$note <- ifelse(row %% 20 == 0, "Seen", NA)
  data$price <- c("1 250,5", " 7 ", "n/a", "-0,25")[row %% 4 + 1]
  data$status <- ifelse(row %% 50 == 0, " mar&ried", c("Married", "Single")[row %% 2 + 1])
  if (n <= 1000) data$serial <- row + 1000
  data[c(setdiff(names(data), "y"), "y")]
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
