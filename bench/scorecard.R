# Times a whole scorecard, and binning on a wide table: Rscript bench/scorecard.R

source("bench/helpers.R")
# OptimalBinningWoE does not declare that it needs this Rcpp to compile.
install_missing(c("Rcpp (>= 1.0.13)", "OptimalBinningWoE", "scorecard"))

data <- loans(1e6)
compare(
  "fit_scorecard()", function() fit_scorecard(y ~ ., data),
  "woebin, woebin_ply, glm", function() {
    bins <- scorecard::woebin(data, "y", no_cores = 2, check_cate_num = FALSE)
    stats::glm(y ~ ., stats::binomial, scorecard::woebin_ply(data, bins, no_cores = 2))
  }
)

rm(data)

# Columns from many tables like loans(). The peer fails on missing numbers, so they are filled.
parts <- lapply(1:17, function(seed) loans(20000, seed))
wide <- data.frame(parts[[1]]["y"], lapply(parts, `[`, -1))[1:501]
wide[is.na(wide)] <- 0
rm(parts)
compare(
  "fit bin_woe(), 20,000 rows by 500 columns", function() fit_recipe(y ~ ., wide, bin_woe()),
  "OptimalBinningWoE::obwoe()", function() OptimalBinningWoE::obwoe(wide, target = "y")
)
