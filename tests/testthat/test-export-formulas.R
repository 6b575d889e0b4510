data <- formula_table()
cards <- formula_cards(data)
new <- formula_table(400, seed = 2)
new$job[1:3] <- "pilot"

test_that("base R, given the CSV's formulas, finds the same points", {
  functions <- list(
    coalesce = function(...) Reduce(function(a, b) ifelse(is.na(a), b, a), list(...))
  )
  for (card in cards) {
    sheet <- new_data_frame(card_sheet(card))
    terms <- quietly_scored(card, new, "terms")
    computed <- unique(sheet$column[!is.na(sheet$formula)])
    expect_gt(length(computed), 0)
    for (column in computed) {
      points <- rep(NA_real_, nrow(new))
      for (i in rev(which(sheet$column == column))) {
        case <- sheet[i, ]
        x <- if (!is.na(case$formula)) {
          suppressWarnings(eval(str2lang(case$formula), c(new, functions)))
        }
        holds <- switch(case$condition,
          missing = is.na(x), special = x == case$lower, range = x <= case$upper, true = x == 1,
          other = TRUE
        )
        points[holds %in% TRUE] <- case$points
      }
      expect_identical(points, terms[[column]])
    }
  }
})

test_that("a formula reads as a person would write it", {
  sheet <- card_sheet(cards$steps)
  formula_for <- function(column) sheet$formula[sheet$column == column]
  expect_identical(unique(formula_for("burden")), "debt / income")
  expect_identical(unique(formula_for("debt_over_income")), "ifelse(income == 0, 0, debt / income)")
  expect_true("job %in% \"NA\" & owner %in% NA" %in% formula_for("job_x_owner"))
})

test_that("the test rows reach every bin, both sides of a ratio's cuts, and division by zero", {
  for (card in cards) {
    rows <- card_test_rows(card)
    reached <- suppressMessages(predict_program(row_program(card, card$recipe$program), rows))
    missed <- setdiff(which(card$table$n > 0)[-1], unlist(reached))
    expect_identical(setdiff(card$table$column[missed], "mixed"), character())
  }
  rows <- card_test_rows(cards$steps)
  ratios <- rows$debt / rows$income
  for (cut in subset(tidy(cards$steps), column == "burden" & is.finite(upper))$upper) {
    expect_equal(
      c(max(ratios[which(ratios <= cut)]), min(ratios[which(ratios > cut)])), c(cut, cut)
    )
  }
  expect_true(all(c(Inf, -Inf, NaN, NA) %in% ratios))
})

test_that("a card that is written and read again gives the same points and reasons", {
  path <- withr::local_tempfile(fileext = ".csv")
  for (card in cards) {
    card <- suppressMessages(set_reasons(card, c(age = "A", debt = "A"), "average"))
    rows <- rbind(new[names(card$program$inputs)], card_test_rows(card)[names(card$program$inputs)])
    write_card(card, path, tests = NULL)
    copy <- read_card(path)
    expect_identical(quietly_scored(copy, rows), quietly_scored(card, rows))
    expect_identical(quietly_scored(copy, rows, "reasons"), quietly_scored(card, rows, "reasons"))
  }
  write_card(read_card(new_data_frame(card_sheet(cards$pairs))), path)
  expect_identical(quietly_scored(read_card(path), new), quietly_scored(cards$pairs, new))
})
