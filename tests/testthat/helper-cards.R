portfolio_card <- function(data) fit_scorecard(y ~ ., data, bin_woe(special = list(debt = -1)))

# Rows to score, with a level and gaps that training did not have.
new_applicants <- function() {
  new <- portfolio(200, seed = 2)
  new$job[1:2] <- c("pilot", NA)
  new$age[3] <- NA
  new
}

scored <- function(card, type, ...) {
  suppressMessages(predict(card, new_applicants(), type = type, ...))
}

woe_table <- function(card, data) predict(card$recipe, data)

# A table and its card, with names and levels that every export must escape.
export_table <- function() {
  data <- hostile_table(4000)
  data$y <- ifelse(data$owner %in% TRUE & data$age > 50, 1, data$y)
  data
}

export_card <- function(data) {
  fit_scorecard(
    stats::reformulate(encodeString(names(data)[1:8], quote = "`"), "y"), data,
    impute_missing(age), merge_rare(5), bin_woe(special = list(age = 30))
  )
}
