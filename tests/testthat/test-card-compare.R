train <- portfolio(2000)
old <- fit_scorecard(y ~ age + job, train, method = "woe")
new <- fit_scorecard(y ~ age + job + income + debt, train, special = -1)
data <- transform(portfolio(1500, seed = 2), client = rep(1:300, 5), w = rep(1:3, 500))
scores <- lapply(list(old = old, new = new), predict, data, "points")

test_that("the test and the swap set are those of the scores", {
  result <- compare_cards(old, new, data, points = c(525, 530), weights = w, group = client)
  risks <- lapply(rev(scores), `-`)
  expect_equal(result$test, test_auc(data$y, risks, weights = data$w, group = data$client))
  sets <- 1 + (scores$new < 530) + 2 * (scores$old < 525)
  expect_equal(result$swaps$n, c(rowsum(data$w, sets)))
  expect_equal(result$swaps$events, c(rowsum(data$w * data$y, sets)))
  expect_equal(result$cards$bad_rate[[2]], with(data[scores$new >= 530, ], weighted.mean(y, w)))

  fields <- c("set", "n", "events", "rate")
  expect_equal(
    compare_cards(old, new, data, approval = 0.6)$swaps[fields],
    swap_set(data$y, risks$old, risks$new, approval = 0.6)
  )
  expect_equal(
    compare_cards(old, new, data, probability = 0.2)$swaps[fields],
    swap_set(data$y, predict(old, data), predict(new, data), thresholds = 0.2)
  )
})

test_that("rows with no outcome are applicants", {
  data$y[scores$old < 515] <- NA
  result <- compare_cards(old, new, data, points = 520)
  expect_equal(result$cards$approval_rate, c(mean(scores$old >= 520), mean(scores$new >= 520)))
  expect_equal(colSums(result$swaps[c("n", "known")]), c(n = 1500, known = sum(!is.na(data$y))))
})

test_that("it says which rows these are, and prints and plots", {
  rows <- function(data) compare_cards(old, new, data)$cards$rows
  expect_identical(rows(train[2000:1, ]), rep("training", 2))
  expect_identical(rows(rbind(train, data[names(train)])), rep("could hold training", 2))
  expect_identical(rows(portfolio(2000, seed = 3)), rep("other", 2))
  moved <- update(old, portfolio(3000, seed = 4), refit = "intercept")
  expect_identical(compare_cards(moved, new, train)$cards$rows[[1]], "could hold training")
  result <- compare_cards(old, new, data)
  expect_output(print(result), "not the old card's training.*The new card ranks better.*swapped in")
  expect_draws(plot(result))
})

test_that("a card that was read is compared by points, and unlike cards are refused", {
  cards <- lapply(list(old, new), function(card) read_card(new_data_frame(card_sheet(card))))
  expected <- compare_cards(old, new, data)$test
  expect_identical(compare_cards(cards[[1]], new, data)$test, expected)
  expect_identical(compare_cards(cards[[1]], cards[[2]], data, outcome = y)$test, expected)
  expect_refusal(compare_cards(cards[[1]], new, data, probability = 0.2), "unknown")
  expect_refusal(compare_cards(fit_scorecard(y ~ age, train, event = 0), new, data), "outcome")
  expect_refusal(compare_cards(fit_scorecard(age ~ y, train), new, data), "outcome")
  expect_refusal(compare_cards(old, new, data, points = 500, approval = 0.5), "argument")
})
