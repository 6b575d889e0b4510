test_that("a failed write leaves the earlier file and nothing else", {
  folder <- withr::local_tempdir()
  path <- file.path(folder, "fit.json")
  writeLines("earlier", path)
  half <- function(file) {
    writeLines("half", file)
    stop("disk full")
  }
  expect_refusal(write_atomically(path, half), "file")
  expect_identical(readLines(path), "earlier")
  expect_identical(list.files(folder, all.files = TRUE, no.. = TRUE), "fit.json")
  expect_refusal(write_recipe(fit_recipe(~., cars), file.path(folder, "no", "fit.json")), "file")
})

test_that("a replaced file keeps its mode and its link, and its draft is never open to others", {
  skip_on_os("windows")
  folder <- withr::local_tempdir()
  real <- file.path(folder, "real.json")
  link <- file.path(folder, "link.json")
  file.symlink("real.json", link)
  write_text("first", link)
  for (mode in c("600", "664")) {
    Sys.chmod(real, mode, use_umask = FALSE)
    write_atomically(link, function(draft) {
      writeLines(c(mode, format(file.mode(dirname(draft)) & "077")), draft)
    })
    expect_identical(readLines(real), c(mode, "0"))
    expect_identical(format(file.mode(real)), mode)
  }
  expect_identical(Sys.readlink(link), "real.json")
  Sys.chmod(real, "444")
  expect_refusal(write_recipe(fit_recipe(~., cars), link), "file", "read-only")
  file.symlink("loop", file.path(folder, "loop"))
  expect_refusal(write_text("x", file.path(folder, "loop")), "file", "circle")
})

test_that("a writer compresses or refuses as the name says", {
  folder <- withr::local_tempdir()
  at <- function(name) file.path(folder, name)
  card <- fit_scorecard(case ~ spontaneous, infert)
  write_recipe(card, at("card.JSON.gz"))
  expect_identical(readBin(at("card.JSON.gz"), "raw", 2), as.raw(c(0x1f, 0x8b)))
  expect_identical(read_recipe(at("card.JSON.gz")), card)
  for (name in c("json", "card.v2")) {
    write_recipe(card, at(name))
    expect_identical(read_recipe(at(name)), card)
  }
  expect_refusal(write_recipe(card, at("a.rds")), "file", "saveRDS")
  expect_refusal(write_pmml(card, at("a.json")), "file", "pmml")
  expect_refusal(write_report(card, at("a.pdf")), "file", "html")
  expect_refusal(write_card(card, at("a.xlsx.gz")), "file", "csv")
  expect_refusal(write_card(card, at("a.csv"), tests = at("a.zip")), "file", "tests")
  expect_length(list.files(folder, "^a"), 0)
})
