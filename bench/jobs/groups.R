# One row against a million transactions, a book of accounts, two models' AUCs, and monitoring.

as_dt <- data.table::as.data.table
set.seed(1)
delayedAssign("ledger", data.frame(
  client = sprintf("C%06d", sample.int(1e5, 1e6, TRUE)),
  paid = as.Date("2022-01-01") + sample.int(730, 1e6, TRUE), amount = stats::rlnorm(1e6)
))
delayedAssign("clients", data.frame(client = ledger$client[1:1000], day = as.Date("2023-10-01")))
delayedAssign("one", clients[1, ])
delayedAssign("keyed", data.table::setkey(as_dt(ledger), client, paid))
delayedAssign("aggregates", fit_recipe(~., clients, add_aggregates(
  ledger, spent = sum(amount), count = n(), by = client, time = paid, cutoff = day
)))
compare(
  "groups", "add_aggregates(), one row of a million", predicting(aggregates, one), read_floor(one),
  peer(
    "keyed data.table", local({
      force(keyed)
      function() keyed[one$client][paid < one$day, list(spent = sum(amount), count = .N)]
    }),
    function(ours, theirs) is_close(unlist(ours[names(theirs)]), unlist(theirs)), target = 1
  )
)

delayedAssign("rates", unique(keyed, by = c("client", "paid")))
delayedAssign("joined", fit_recipe(
  ~., clients, add_joined(rates, by = client, time = paid, cutoff = day)
))
compare(
  "groups", "add_joined() by time, one row of a million", predicting(joined, one), read_floor(one),
  peer(
    "keyed data.table", function() rates[list(one$client, one$day), roll = TRUE],
    function(ours, theirs) is_close(ours$amount, theirs$amount), target = 1
  )
)

delayedAssign("book", {
  loan <- rep(1:50000, each = 20)
  months <- seq(as.Date("2021-01-15"), by = "month", length.out = 44)
  late <- sample(c(0, 30, 60, 90), 1e6, TRUE, c(0.96, 0.02, 0.01, 0.01))
  data.frame(loan, date = months[loan %% 24 + 1:20], late)
})
delayedAssign("book_dt", as_dt(book))
aged <- function() {
  rows <- book_dt[
    , list(loan, late, month = 12L * data.table::year(date) + data.table::month(date))
  ]
  rows[rows[, list(opened = min(month)), by = loan], on = "loan"]
}
compare(
  "groups", "flag_accounts(), a million reports", function() flag_accounts(book, loan, date, late),
  read_floor(book),
  peer(
    "data.table", function() aged()[month - opened <= 12, list(worst = max(late)), by = loan],
    function(ours, theirs) is_close(ours$days_past_due, theirs$worst), target = 1
  )
)
compare(
  "groups", "vintage_table(), a million reports", function() vintage_table(book, loan, date, late),
  read_floor(book),
  peer(
    "data.table",
    function() {
      first <- aged()[late >= 90, list(month = min(month)), by = list(opened, loan)]
      first[, .N, keyby = list(opened, age = month - opened)][, list(bad = cumsum(N)), by = opened]
    },
    function(ours, theirs) is_close(ours$bad[ours$age < 20], theirs$bad), target = 1
  )
)

delayedAssign("scores", list(a = stats::rnorm(1e6), b = stats::rnorm(1e6)))
delayedAssign("truth", stats::rbinom(1e6, 1, stats::plogis(scores$a + scores$b / 2 - 2)))
compare(
  "groups", "test_auc(), paired, a million", function() test_auc(truth, scores), read_floor(scores),
  peer(
    "two order() calls", function() lapply(scores, order),
    function(ours, orders) is_close(ours$estimate[[2]], metric_auc(truth[orders$b], 1:1e6)),
    target = 0.5
  )
)

delayedAssign("recent", transform(loans(5e5), day = as.Date("2024-01-01") + 0:499 %% 366))
delayedAssign("card", quietly(fit_scorecard(y ~ . - day, recent[1:30000, ], method = "woe")))
compare(
  "groups", "monitor(), 500,000 rows in 12 months", local({
    force(card)
    function() monitor(card, recent, period = day)
  }), read_floor(recent),
  peer(
    "predict() alone", function() predict(card, recent),
    function(ours, risk) is_close(with(ours$periods, weighted.mean(expected, n)), mean(risk)),
    target = 1 / 3
  )
)
