# Days past due of five loans, at each month's end.
loan_history <- function() {
  months <- seq(as.Date("2024-01-31") + 1, by = "month", length = 9) - 1
  account <- function(loan, first, late) {
    data.frame(loan, date = months[first + seq_along(late) - 1], late)
  }
  rbind(
    account("clean", 1, c(0, 0, 29, 0, 120)), account("cured", 1, c(0, 60, 90, 0)),
    account("late", 2, c(0, 30, NA, 89)), account("repaid", 2, 0), account("young", 4, c(0, 90))
  )
}
