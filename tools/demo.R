# Installs prepline and takes a real credit table to a judged model: Rscript tools/demo.R

source("tools/setup.R")
install_prepline("modeldata")
library(prepline)

loans <- modeldata::credit_data
held_out <- seq_len(nrow(loans)) %% 4 == 0
train <- loans[!held_out, ]
test <- loans[held_out, ]

rec <- fit_recipe(Status ~ ., train,
  drop_nzv(),
  merge_chaid(Home, Marital),
  bin_woe(where(is.numeric), Home, Marital),
  encode_target(Job, Records),
  event = "bad"
)
print(rec)

prepared <- predict(rec, train)
model <- glm(Status == "bad" ~ ., binomial, prepared)
risk <- predict(model, predict(rec, test), type = "response")
cat(sprintf("\nHeld-out AUC: %.3f\n\n", metric_auc(test$Status, risk, event = "bad")))

curve <- curve_calibration(test$Status, risk, method = "quantile", event = "bad")
print(curve, digits = 2)
ggplot2::ggsave("calibration.png", plot(curve), width = 5, height = 5, dpi = 120, bg = "white")
cat("\nThe calibration plot is in", normalizePath("calibration.png"), "\n")
