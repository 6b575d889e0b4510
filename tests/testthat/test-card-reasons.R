data <- portfolio(3000)
new <- portfolio(300, seed = 2)
plain <- fit_scorecard(y ~ age + income + debt + job, data, special = -1)
codes <- data.frame(
  column = c("income", "debt", "age", "job"), code = c("'A", "'A", "B", "C"),
  text = rep(c("=Too much {debt}'); --", "Other"), each = 2)
)
card <- set_reasons(plain, codes, "average")

# The codes of the greatest positive costs.
ranked <- function(costs) {
  t(apply(round(costs, 6), 1, function(x) names(x)[order(-x)][which(sort(-x) < 0)[1:3]]))
}

test_that("grouped reasons are measured from the average applicant, and worded", {
  means <- round(colMeans(predict(card, data, "terms")), 3)
  lost <- means - t(predict(card, new, "terms"))
  costs <- t(rowsum(lost, codes$code[match(rownames(lost), codes$column)], reorder = FALSE))
  ours <- predict(card, new, "reasons")
  expect_identical(unname(as.matrix(ours[c(1, 3, 5)])), unname(ranked(costs)))
  expect_identical(ours$reason_2_text, codes$text[match(ours$reason_2, codes$code)])
  expect_identical(set_reasons(set_reasons(plain, codes), NULL), plain)
})

test_that("a row is compared with its own segment", {
  whole <- fit_scorecard(y ~ age + income + debt + job, data, special = -1, segment = job)
  whole <- update(set_reasons(whole, baseline = "average"), data)
  nurses <- new[new$job == "nurse", ]
  own <- segment_cards(whole)$nurse
  costs <- t(round(
    colMeans(predict(own, data[data$job == "nurse", ], "terms")), 3
  ) - t(predict(own, nurses, "terms")))
  expect_identical(unname(as.matrix(predict(whole, nurses, "reasons"))), unname(ranked(costs)))
})

test_that("reasons are the same from JSON and SQL, and survive refits and edits", {
  ours <- predict(card, new, "reasons")
  path <- withr::local_tempfile(fileext = ".json")
  write_recipe(card, path)
  expect_identical(predict(read_recipe(path), new, "reasons"), ours)
  changed <- list(
    update(card, new), update(card, new, refit = "intercept"), edit_bins(card, data, age, cuts = 40)
  )
  for (other in changed) expect_identical(other$options$reasons, card$options$reasons)
  skip_if_not_installed("RSQLite")
  con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  DBI::dbWriteTable(con, "new", new)
  theirs <- DBI::dbGetQuery(con, as_sql(card, "new", "sqlite"))[names(ours)]
  expect_identical(lapply(theirs, as.character), as.list(ours))
})

test_that("unsound codes are refused, and columns without one are named", {
  expect_refusal(set_reasons(plain, c(aeg = "A")), "absent", "aeg")
  expect_refusal(set_reasons(plain, c(age = "A", age = "B")), "argument")
  expect_refusal(set_reasons(plain, transform(codes, text = 1:4)), "argument")
  expect_message(set_reasons(plain, c(age = 1)), "income", class = "prepline_message_reasons")
  card$options$reasons$codes$code[[1]] <- NA
  expect_refusal(checked_fit(card), "damaged")
})
