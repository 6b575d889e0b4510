data <- portfolio(1500)
card <- shift_event_rate(fit_scorecard(y ~ age + job, data), to = 0.1)
later <- portfolio(500, seed = 2)
card <- attach_calibrator(card, fit_calibrator(later$y, predict(card, later)))
model <- fit_model(y ~ age + job, data, scale_columns())

reopened <- function(form) {
  path <- withr::local_tempfile(fileext = ".json")
  write_text(to_json(form), path)
  read_recipe(path)
}

test_that("a section with a field from a later version opens as if it had none", {
  for (fit in list(card, model, model$recipe, card$calibrator)) {
    form <- stored_form(fit)
    for (name in intersect(names(stored_fields), names(form))) form[[name]]$later <- 1
    form$later_section <- list(a = 1)
    expect_identical(reopened(form), fit)
  }
})

test_that("a step with one more field, or column in its table, opens and predicts the same", {
  form <- stored_form(model)
  form$recipe$steps[[1]]$table$later <- "new"
  form$recipe$steps[[1]]$later <- form$program$steps[[1]]$later <- 1
  fit <- reopened(form)
  expect_identical(tidy(fit, 1), cbind(tidy(model, 1), later = "new"))
  expect_identical(predict(fit, data), predict(model, data))
})

test_that("an operation with an unknown field is refused, since it might change the result", {
  form <- stored_form(model)
  form$program$ops[[1]]$later <- 1
  expect_refusal(reopened(form), "damaged", "later")
})

test_that("a card whose table is not the one that scores is refused", {
  form <- stored_form(card)
  form$scorecard$table$points[[2]] <- 999
  expect_refusal(reopened(form), "damaged", "does not match")
})
