test_that("a long job shows its progress unless prepline is quiet", {
  withr::local_options(cli.dynamic = TRUE, cli.progress_handlers_only = "cli")
  long_job <- function() {
    advance <- progress_bar("Working", 2)
    environment(advance)$shown <- -Inf
    advance(1)
  }
  expect_match(capture_messages(long_job()), "Working.*50%", all = FALSE)
  withr::local_options(prepline.quiet = TRUE)
  expect_silent(long_job())
})
