test_that("a step's faulty result is refused when it is fitted", {
  define_step("gives", fit = function(source, columns, options) result)
  withr::defer(rm("gives", envir = step_types))
  faults <- list(
    `any of` = list(operations = list()), `its table` = list(table = data.frame(name = "a")),
    `its summary` = list(summary = c("a", "b")), `drop or replace` = list(dropped = "absent"),
    `field .scale.` = list(ops = list(op_affine("speed", 0, 0)))
  )
  for (fault in names(faults)) {
    result <- faults[[fault]]
    error <- expect_refusal(fit_recipe(~., cars, new_step("gives")), "step")
    expect_match(gsub("\\s+", " ", conditionMessage(error)), fault)
  }
})

test_that("a protected column is kept, with its figures", {
  result <- spare_columns(filter_result(c("a", "b", "c"), c("weak", "weak", NA), iv = 1:3), "a")
  expect_identical(result$dropped, "b")
  expect_identical(result$table$iv, 1:3)
})
