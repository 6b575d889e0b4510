# Cross-validated AUC of the default scorecard beside the peers': Rscript bench/accuracy.R

source("bench/helpers.R")
install_missing(c("modeldata", "scorecard"))
source(shared("bench", "tables.R"))

cross_validated_auc <- function(data) {
  fold <- seq_len(nrow(data)) %% 5
  mean(vapply(0:4, function(k) {
    card <- fit_scorecard(y ~ ., data[fold != k, ])
    metric_auc(data$y[fold == k], quietly(predict(card, data[fold == k, ])))
  }, 0))
}

auc <- utils::read.csv(shared("bench", "peer-auc.csv"), row.names = 1)
tables <- real_tables(shared("data"))[rownames(auc)]
auc <- cbind(prepline = vapply(tables, cross_validated_auc, 0), auc)
print(round(rbind(auc, mean = colMeans(auc)), 4))
cat(sprintf(
  "\nMean over the best peer's: %+.4f. Worst table against optbinning: %+.4f.\n",
  mean(auc$prepline) - max(colMeans(auc[-1])), min(auc$prepline - auc$optbinning)
))
