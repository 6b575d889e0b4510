withr::local_options(prepline.quiet = TRUE)

for (method in c("joint", "woe")) {
  test_that(paste("the", method, "card finds, names and keeps codes"), {
    data <- coded_table()
    card <- fit_scorecard(y ~ ., data, method = method, special = c("no file" = -9))
    expect_identical(is_joint(card$options), method == "joint")
    expect_true("no file (-9)" %in% tidy(card)$bin)
    for (rows in list(data$late == -9, data$months == 999)) {
      expect_equal(mean(predict(card, data)[rows]), mean(data$y[rows]), tolerance = 0.1)
    }
    expect_equal(
      unlist(card$ranges[2, -1], use.names = FALSE), range(data$months[data$months < 999])
    )
    path <- withr::local_tempfile(fileext = ".json")
    write_recipe(card, path)
    expect_identical(read_recipe(path), card)
    card$ranges$lower[[1]] <- Inf
    expect_refusal(write_recipe(card, path), "damaged", "ranges")

    card <- fit_scorecard(y ~ ., data, method = method)
    codes <- special_values(tidy(card))
    expect_identical(codes$lines, -9)
    edited <- edit_bins(edit_bins(card, data, late, cuts = 1:2), data, months, cuts = 60)
    expect_identical(special_values(tidy(edited)), codes)
    expect_identical(edited$ranges, card$ranges)
    expect_identical(special_values(tidy(update(edited, coded_table(seed = 2)))), codes)
    plain <- fit_scorecard(y ~ ., data, method = method, find_codes = FALSE)
    expect_length(special_values(tidy(update(plain, data))), 0)
  })

  test_that(paste("a few bad accounts cost points on the", method, "card"), {
    data <- portfolio(3000)
    data[1:15, c("age", "y")] <- list(NA, 1)
    card <- fit_scorecard(y ~ age + income, data, method = method)
    expect_gt(mean(predict(card, data[1:15, ])), 0.55)
  })
}

test_that("a card says once what it found", {
  withr::local_options(prepline.quiet = FALSE)
  data <- coded_table(2000)
  expect_length(capture_messages(fit_scorecard(y ~ ., data, calibrate = "platt")), 1)
  expect_length(capture_messages(fit_scorecard(y ~ ., data, method = "woe")), 1)
  data$shop <- c("a", "b")
  expect_length(capture_messages(fit_scorecard(y ~ ., data, segment = shop)), 1)
})

test_that("cards for a number, and with pairs, take codes", {
  data <- coded_table()
  card <- fit_scorecard(y ~ ., transform(data, y = 5 * y + months %% 1))
  expect_identical(special_values(tidy(card))$months, c(999, 99999))
  data$y[data$late > 2 & data$months < 40] <- 0
  card <- fit_scorecard(y ~ ., data, pairs = 1)
  expect_match(card$recipe$outputs, "_x_", all = FALSE)
  rows <- data$late == -9
  expect_equal(mean(predict(card, data)[rows]), mean(data$y[rows]), tolerance = 0.1)
})

test_that("codes are given in one place, and a column is binned once", {
  data <- portfolio(1000)
  expect_refusal(fit_scorecard(y ~ ., data, bin_woe(), special = -1), "argument", "that step")
  expect_refusal(fit_scorecard(y ~ ., data, special = NA), "argument", "special")
  expect_refusal(fit_scorecard(y ~ age, data, bin_woe(), bin_woe()), "argument", "binned twice")
  expect_refusal(fit_scorecard(y ~ age, data, bin_numeric(output = "number")), "argument", "age")
  expect_s3_class(fit_scorecard(y ~ age, data, bin_woe(output = "label")), "prepline_scorecard")
})

test_that("HELOC's codes need no declaring", {
  data <- utils::read.csv(shared_path("data", "heloc.csv"))
  table <- tidy(fit_recipe(RiskPerformance ~ ., data, bin_woe(), event = "Bad"), 1)
  expected <- lapply(data[-1], function(x) as.double(sort(unique(x[x < 0]))))
  expect_identical(special_values(table)[names(expected)], expected)
})
