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

# Rows whose risk lies in a ratio and in pairs, with zeros, gaps and hostile levels.
formula_table <- function(n = 2500, seed = 1) {
  withr::local_seed(seed)
  data <- data.frame(
    debt = sample(c(0:40, NA), n, TRUE), income = sample(c(-2:30, 0, NA), n, TRUE), age = rnorm(n),
    job = sample(c(hostile_levels[c(2:4, 7:9, 11)], NA), n, TRUE),
    owner = sample(c(TRUE, FALSE, NA), n, TRUE)
  )
  link <- (data$debt > 2 * data$income) %in% TRUE + 0.5 * is.na(data$debt) + 0.4 * data$age +
    2 * xor(data$age > 0, data$owner %in% TRUE) + (
      data$job %in% c("NA", "", NA) & is.na(data$owner)
    )
  transform(data, y = rbinom(n, 1, plogis(link - 2)))
}

formula_cards <- function(data) {
  withr::local_options(prepline.quiet = TRUE)
  computed <- c("burden", "mixed", "debt_over_income", "job_x_owner", "age_x_owner_TRUE")
  list(
    steps = fit_scorecard(
      y ~ ., data, impute_missing(age), add_ratios(debt, with = income),
      add_interactions(job, age, with = owner),
      add_columns(
        burden = debt / income,
        mixed = ifelse(owner | job == "NA", log(debt) - sqrt(income), -pmin(debt, 9) %% 4) +
          (job %in% c("", NA) & !is.na(debt)) * sign(age)^2
      ),
      force = computed, whole_points = FALSE, bin_woe(min_gain = 0, shape = "free"), signs = FALSE
    ),
    pairs = fit_scorecard(y ~ ., data, pairs = 2),
    segments = fit_scorecard(y ~ ., data, add_columns(burden = debt / income), segment = owner)
  )
}

quietly_scored <- function(card, rows, type = "points") suppressMessages(predict(card, rows, type))
