data <- portfolio(3000, seed = 5)
data$y[data$debt + data$noise / 4 > 0.8] <- NA
is_reject <- is.na(data$y)
plain <- fit_scorecard(y ~ age + debt + job, data, penalty = 0, signs = FALSE)
joint <- fit_scorecard(y ~ age + debt + job, data)
woe <- woe_table(plain, data)[plain$recipe$outputs]

# The textbook fit: accepted rows as they are, and each reject as a share of an event.
augmented_fit <- function(shares, weights = 1) {
  rows <- cbind(woe, y = ifelse(is_reject, shares, data$y), w = weights)
  unname(coef(glm(y ~ . - w, quasibinomial, rows, weights = w)))
}
times_odds <- function(p, ratio) plogis(qlogis(p) + log(ratio))
inferred_coef <- function(...) unname(coef(infer_rejects(plain, data, ...)$card))

# Halves of the accepted rows, with equal values kept together.
halves <- function(x) x > sort(x[!is_reject])[ceiling(sum(!is_reject) / 2)]

test_that("each method agrees with glm() on the augmented table", {
  expect_equal(
    inferred_coef(odds_ratio = 3), augmented_fit(times_odds(predict(plain, data), 3)),
    tolerance = 1e-6
  )
  band <- halves(predict(plain, data, "points"))
  rates <- ave(data$y, band, FUN = function(y) mean(y, na.rm = TRUE))
  expect_equal(
    inferred_coef("parcelling", 4, bands = 2), augmented_fit(times_odds(rates, 4)),
    tolerance = 1e-6
  )
  band <- halves(predict(glm(is_reject ~ ., binomial, woe)))
  expect_equal(
    inferred_coef("reweighting", bands = 2),
    augmented_fit(0, (1 - is_reject) / ave(1 - is_reject, band)),
    tolerance = 1e-6
  )
})

test_that("assuming nothing changes nothing, even on a shrunk card", {
  same <- infer_rejects(joint, data, odds_ratio = 1)$card
  expect_equal(predict(same, data), predict(joint, data), tolerance = 1e-6)
})

test_that("the new card's figures are those of the observed outcomes", {
  card <- infer_rejects(joint, data, odds_ratio = 4)$card
  counts <- c("bin", "n", "events", "rate", "woe")
  expect_equal(tidy(card)[counts], tidy(joint)[counts])
  known <- data[!is_reject, ]
  expect_equal(card$statistics$auc, metric_auc(known$y, -predict(card, known, "points")))
  expect_equal(gains_table(card), gains_table(card, data))
  alone <- glm(data$y ~ ., binomial, woe)
  errors <- infer_rejects(plain, data, odds_ratio = 1)$card$coefficients$std_error
  expect_equal(errors, unname(sqrt(diag(vcov(alone)))), tolerance = 1e-3)
  expect_output(print(card), "assumed to have 4 times the odds")
  path <- withr::local_tempfile(fileext = ".json")
  write_recipe(card, path)
  expect_identical(read_recipe(path), card)
  expect_message(refit <- update(card, data), class = "prepline_message_inference")
  expect_identical(refit, joint)
})

test_that("weights repeat rows, and other rows with no outcome are not taken for rejects", {
  w <- rep(0:2, 1000)
  for (method in c("parcelling", "reweighting")) {
    expect_equal(
      infer_rejects(plain, data, method, weights = w)[-1],
      infer_rejects(plain, data[rep(1:3000, w), ], method)[-1]
    )
  }
  data$declined <- is_reject & data$age > 40
  marked <- infer_rejects(joint, data, rejected = declined)
  expect_equal(marked$rates, infer_rejects(joint, data[!is_reject | data$declined, ])$rates)
})

test_that("inference is refused where it would mislead", {
  expect_refusal(infer_rejects(joint, data[!is_reject, ]), "empty", "no rejected")
  expect_refusal(infer_rejects(infer_rejects(joint, data)$card, data), "argument", "twice")
  expect_refusal(infer_rejects(shift_event_rate(joint, to = 0.1), data), "argument", "shifted")
  expect_refusal(infer_rejects(joint, data, "reweighting", 2), "argument", "odds_ratio")
  expect_refusal(infer_rejects(joint, data, rejected = job), "argument", "TRUE or FALSE")
})
