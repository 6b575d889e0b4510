# Five-fold accuracy and time beside LightGBM and the binning packages: Rscript bench/accuracy.R

source("bench/helpers.R")
install_missing(c("lightgbm", "modeldata", "nycflights13", "scorecard"))
source(shared("bench", "tables.R"))
source(shared("bench", "boosting.R"))

# A contender takes a table and its test rows, and gives a function that predicts for those.
fitted_by <- function(fit) {
  function(data, test) {
    model <- quietly(fit(data[!test, ]))
    function() quietly(predict(model, data[test, ], training = FALSE))
  }
}

contenders <- list(
  card = fitted_by(function(data) fit_scorecard(y ~ ., data)),
  classic_card = fitted_by(function(data) fit_scorecard(y ~ ., data, method = "woe")),
  additive = fitted_by(function(data) fit_model(y ~ ., data, model = model_additive)),
  plan_additive = fitted_by(function(data) {
    fit_model(y ~ ., data, plan_default(), model = model_additive)
  }),
  plan_linear = fitted_by(function(data) fit_model(y ~ ., data, plan_default())),
  # Its dates and text of many levels are left out, and it imputes the mean itself.
  raw_linear = fitted_by(function(data) {
    is_plain <- function(x) {
      is.numeric(x) || (!inherits(x, c("Date", "POSIXct")) && length(unique(x)) <= 200)
    }
    fit_model(y ~ ., Filter(is_plain, data))
  }),
  lightgbm = function(data, test) {
    predicted <- boosting_predictions(data, test)
    function() predicted
  }
)

judge <- function(data, contender) {
  folds <- vapply(0:4, function(fold) {
    test <- seq_len(nrow(data)) %% 5 == fold
    seconds <- system.time(predictor <- contender(data, test), gcFirst = FALSE)[["elapsed"]]
    y <- data$y[test]
    predicted <- predictor()
    if (all(data$y %in% 0:1)) {
      c(metric_auc(y, predicted), metric_log_loss(y, predicted), seconds)
    } else {
      c(metric_rmse(y, predicted), NA, seconds)
    }
  }, c(score = 0, log_loss = 0, seconds = 0))
  rowMeans(folds)
}

# An array of measures by table by contender.
judge_all <- function(tables, names) {
  simplify2array(lapply(contenders[names], function(contender) sapply(tables, judge, contender)))
}

risk <- judge_all(risk_tables(shared("data")), c("card", "classic_card", "additive", "lightgbm"))
means <- apply(risk, c(1, 3), mean)
cat("AUC on the risk tables\n")
print(round(rbind(
  risk["score", , ],
  mean = means["score", ], `mean log loss` = means["log_loss", ],
  `worst gap to LightGBM` = apply(risk["score", , ] - risk["score", , "lightgbm"], 2, min),
  `times faster` = means["seconds", "lightgbm"] / means["seconds", ]
), 4))

peers <- utils::read.csv(shared("bench", "peer-auc.csv"), row.names = 1)
cat("\nMean AUC on the tables that the binning packages were run on\n")
print(round(colMeans(cbind(risk["score", rownames(peers), c("card", "classic_card")], peers)), 4))

compared <- c("plan_additive", "plan_linear", "raw_linear", "lightgbm")
mixed <- judge_all(mixed_tables(shared("data")), compared)
is_rmse <- is.na(mixed["log_loss", , 1])
ratios <- mixed["score", is_rmse, ] / mixed["score", is_rmse, "lightgbm"]
cat("\nRMSE on the mixed tables, or AUC on the flights and the reviews\n")
print(round(rbind(mixed["score", , ], `RMSE over LightGBM's` = exp(colMeans(log(ratios)))), 4))

wide <- lapply(1:17, function(seed) loans(20000, seed))
wide <- data.frame(wide[[1]]["y"], lapply(wide, `[`, -1))[1:501]
cat("\nSeconds to fit 20,000 rows by 500 columns\n")
print(vapply(contenders[c("card", "classic_card", "additive")], function(contender) {
  system.time(contender(wide, logical(nrow(wide))))[["elapsed"]]
}, 0))
