test_that("compressed files give the same table, and leave nothing behind", {
  skip_if_not_installed("R.utils")
  folder <- withr::local_tempdir()
  before <- list.files(tempdir())
  openers <- list(gz = gzfile, bz2 = bzfile, xz = xzfile)
  for (ending in names(openers)) {
    path <- file.path(folder, paste0("loans.csv.", ending))
    utils::write.csv(clean, openers[[ending]](path), row.names = FALSE)
    expect_identical(read_data(path), clean)
  }
  expect_identical(list.files(tempdir()), before)
})

test_that("a compressed file that was cut short is refused", {
  skip_if_not_installed("R.utils")
  openers <- list(.csv.gz = gzfile, .csv.bz2 = bzfile, .csv.xz = xzfile)
  for (ending in names(openers)) {
    path <- withr::local_tempfile(fileext = ending)
    utils::write.csv(data.frame(x = sqrt(1:20000)), openers[[ending]](path), row.names = FALSE)
    writeBin(readBin(path, "raw", file.size(path) / 2), path)
    expect_refusal(read_data(path), "file", "cut short")
  }
})

test_that("a zip file must hold one file", {
  skip_if_not_installed("zip")
  withr::local_dir(withr::local_tempdir())
  for (name in c("a.csv", "b.csv")) utils::write.csv(clean, name, row.names = FALSE)
  zip::zip("one.zip", "a.csv")
  zip::zip("two.zip", c("a.csv", "b.csv"))
  expect_identical(read_data("one.zip"), clean)
  expect_refusal(read_data("two.zip"), "file", "b.csv")
})

test_that("a NUL byte or a wrong encoding far down a file is refused", {
  path <- withr::local_tempfile(fileext = ".csv")
  read <- function(byte) {
    start <- charToRaw(paste0("a,b\n", strrep("1,x\n", 1500), "2,y"))
    writeBin(c(start, as.raw(byte), charToRaw("z\n")), path)
    read_data(path)
  }
  expect_refusal(read(0), "encoding", "Line 1,502")
  expect_refusal(read(0xe9), "encoding", "UTF-8")
})
