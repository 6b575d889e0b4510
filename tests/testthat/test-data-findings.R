test_that("each planted fault is found with its step, and a sound table has none", {
  data <- portfolio(2000)
  expect_identical(nrow(tidy(profile_data(data[names(data) != "debt"], outcome = y))), 0L)
  data <- transform(data,
    flat = 1, id = 1:2000, twin = age, void = NA, text = paste(age), late = y + noise / 9,
    job = replace(job, 1, "Clerk*"), age = replace(age, 1:5, -999), wild = 1 / (age - 20)
  )
  findings <- tidy(profile_data(transform(data, twin = age), outcome = y))
  expect_identical(
    stats::setNames(sub("[(].*", "", findings$step), findings$column)[c(
      "flat", "id", "void", "text", "late", "job", "age", "wild"
    )],
    c(
      flat = "drop_nzv", id = "drop_identifiers", void = "drop_missing", text = "clean_types",
      late = "drop_columns", job = "clean_strings", age = "clean_values", wild = "clip_outliers"
    )
  )
  expect_true("a copy of age" %in% findings$finding)
  expect_output(print(profile_data(iris)), "1 repeated row")
})
