test_that("a group that the card misjudges is named, and a tiny one withholds the pass", {
  parts <- list(train = portfolio(5000), test = portfolio(9000, seed = 2))
  card <- fit_scorecard(y ~ . - opened, parts$train)
  parts$test$region <- rep_len(c("north", "south", NA), 9000)
  expect_identical(headlines(card, parts, subgroups = "region")[["Results by region"]], "pass")
  tiny <- parts
  tiny$test$region[1:5] <- "isle"
  expect_identical(headlines(card, tiny, subgroups = "region")[["Results by region"]], "not judged")
  is_south <- parts$test$region %in% "south"
  south <- with_odds(parts$test[is_south, ], 2)
  parts$test <- rbind(parts$test[!is_south, ], south)
  verdicts <- report_verdicts(card, parts, subgroups = "region", cross_validate = FALSE)
  failed <- subset(verdicts, verdict == "fail" & check == "Results by region")
  expect_identical(failed$sample, "region = south")
  table <- first_table(
    report_sections(card, parts, subgroups = "region", cross_validate = FALSE)$Subgroups
  )
  expect_identical(table$group, c("north", "south", "(missing)"))
  expect_equal(table$gini[[2]], metric_gini(south$y, predict(card, south)))
  expect_refusal(report_verdicts(card, parts, subgroups = "typo"), "absent", "typo")
})

test_that("a segmented card is judged by segment, and its new codes are seen", {
  parts <- list(train = portfolio(4000), test = portfolio(3000, seed = 2))
  card <- fit_scorecard(y ~ age + income, parts$train, segment = job)
  sections <- report_sections(card, parts, cross_validate = FALSE)
  expect_identical(first_table(sections$Subgroups)$n, as.double(table(parts$test$job)))
  watch <- tidy(monitor(card, transform(parts$test, age = replace(age, 1:90, -9))))
  expect_identical(watch$new_values[watch$column == "age"], "-9")
  expect_equal(watch$missing[watch$column == "income"], mean(is.na(parts$test$income)))
})
