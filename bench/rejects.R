# When reject inference helps, on simulated applicants whose outcomes are all known.
#
#   Rscript bench/rejects.R [draws]
#
# It prints the tables of docs/rejects.md.
library(prepline)
options(prepline.quiet = TRUE)

draws <- as.integer(c(commandArgs(trailingOnly = TRUE), 20)[[1]])

# The card can see the first four columns, but not the `interview`.
applicants <- function(n) {
  data <- data.frame(
    debt = rnorm(n), income = rnorm(n), arrears = rpois(n, 0.6), renter = runif(n) < 0.4,
    interview = rnorm(n)
  )
  data$seen <- 0.7 * data$debt - 0.5 * data$income + 0.5 * data$arrears + 0.4 * data$renter
  data$y <- rbinom(n, 1, plogis(-2.6 + data$seen + 0.8 * data$interview))
  data
}

# The old policy rejects the 30% for whom this is highest.
policies <- list(
  `At random` = function(x) runif(nrow(x)),
  `On the card's columns, loosely` = function(x) x$seen + rnorm(nrow(x)),
  `On a strict limit to debt` = function(x) x$debt,
  `On the card's columns and an interview` = function(x) {
    x$seen + 0.8 * x$interview + rnorm(nrow(x), sd = 0.5)
  }
)

one_draw <- function(policy, seed) {
  set.seed(seed)
  everyone <- applicants(10000)
  later <- applicants(20000)
  doubt <- policy(everyone)
  is_rejected <- doubt > quantile(doubt, 0.7)
  data <- everyone
  data$y[is_rejected] <- NA
  fit <- function(data) fit_scorecard(y ~ debt + income + arrears + renter, data)
  card <- fit(data)
  infer <- function(...) infer_rejects(card, data, ...)$card
  cards <- list(
    `No inference` = card, `Fuzzy, 2` = infer("fuzzy", 2), `Fuzzy, 4` = infer("fuzzy", 4),
    `Parcelling, 2` = infer("parcelling", 2), `Parcelling, 4` = infer("parcelling", 4),
    Reweighting = infer("reweighting"), `All outcomes known` = fit(everyone)
  )
  rejects <- everyone[is_rejected, ]
  link <- qlogis(predict(card, rejects))
  odds_ratio <- exp(coef(glm(rejects$y ~ offset(link), binomial))[[1]])
  t(vapply(cards, function(card) {
    risk <- predict(card, later)
    c(
      gini = metric_gini(later$y, risk), loss = metric_log_loss(later$y, risk),
      predicted = mean(risk), actual = mean(later$y), odds_ratio = odds_ratio
    )
  }, double(5)))
}

for (name in names(policies)) {
  results <- simplify2array(lapply(seq_len(draws), one_draw, policy = policies[[name]]))
  means <- as.data.frame(apply(results, 1:2, mean))
  changes <- sweep(results[, "loss", ], 2, results[1, "loss", ])
  writeLines(c(
    paste("###", name), "",
    sprintf(
      "The true odds ratio is %.1f, and the true bad rate %.1f%%.",
      means$odds_ratio[[1]], 100 * means$actual[[1]]
    ),
    "", "| Card | Gini | Predicted bad rate | Change in log loss | Draws improved |",
    "|---|---|---|---|---|",
    sprintf(
      "| %s | %.3f | %.1f%% | %+.4f | %d |",
      rownames(means), means$gini, 100 * means$predicted, rowMeans(changes), rowSums(changes < 0)
    ),
    ""
  ))
}
