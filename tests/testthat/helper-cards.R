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

# A count with a run of codes below it, an amount with codes above it, and a column in which -9 is
# as risky as its neighbours.
coded_table <- function(n = 5000, seed = 1) {
  withr::local_seed(seed)
  data <- data.frame(late = rpois(n, 2), months = runif(n, 0, 120), lines = rpois(n, 4))
  link <- -2.5 + 0.4 * data$late - (data$months - 60) / 60 + 0.15 * data$lines
  code <- sample(c(0, -9, -8, 999, 99999), n, TRUE, c(0.84, 0.04, 0.04, 0.04, 0.04))
  data$y <- rbinom(n, 1, plogis(ifelse(code %in% c(-9, 999), 0.5, link)))
  data$late[code < 0] <- code[code < 0]
  data$months[code > 0] <- code[code > 0]
  data$lines[data$lines <= 1 & runif(n) < 0.3] <- -9
  data
}

special_values <- function(table) {
  at <- which(table$lower == table$upper)
  split(table$lower[at], table$column[at])
}
