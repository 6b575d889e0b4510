test_that("text is trimmed and lowered alike in every locale", {
  expect_identical(trim_text(c("\u00a0a b\t", " ", NA)), c("a b", NA, NA))
  withr::local_locale(c(LC_CTYPE = "C"))
  expect_identical(lower_text("I\u00c9\u042f"), "i\u00e9\u044f")
})

test_that("a bucket is the MD5 modulo their number", {
  # The MD5 of "abc" is 900150983cd24fb0d6963f7d28e17f72.
  digits <- strtoi(strsplit("900150983cd24fb0d6963f7d28e17f72", "")[[1]], 16)
  expected <- Reduce(function(rest, digit) (16 * rest + digit) %% 999983, digits)
  expect_identical(hash_buckets("abc", 999983), as.character(expected))
})

test_that("text is cleaned alike whether or not it is plain ASCII", {
  x <- c("a b", " a", "a\t", "", NA, "\u00a0b\u00a0c", "\u00e9")
  expect_identical(trim_text(x), c("a b", "a", "a", NA, NA, "b\u00a0c", "\u00e9"))
  for (pattern in c("\u00a0", "a", "\u00e9|b")) {
    expect_identical(replace_pattern(x, pattern, "$"), gsub(pattern, "$", x))
  }
  expect_identical(invalid_texts(c(x, "a\xffb")), 8L)
})
