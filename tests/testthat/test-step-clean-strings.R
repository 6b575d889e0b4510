test_that("the string operations match the worked examples", {
  female <- "\u0416\u0435\u043d\u0441\u043a\u0438\u0439"
  step <- clean_strings(remove = "[*&_]", transliterate = TRUE)
  expect_identical(cleaned(c(paste0("_", female, "&*"), " ", NA), step), c("Zhenskij", NA, NA))
  expect_identical(cleaned(c("a 1.5 b", "c"), clean_strings(extract = "\\d[.]\\d")), c("1.5", NA))
  expect_identical(
    cleaned(factor(c("b", "A"), c("b", "A")), clean_strings(case = "upper")),
    factor(c("B", "A"), c("B", "A"))
  )
  rec <- fit_recipe(
    ~x, data.frame(x = "ab12"), clean_strings(extract = "\\d+", into = "n"), clean_types(n)
  )
  expect_identical(predict(rec, data.frame(x = "c7")), data.frame(x = "c7", n = 7))
  expect_refusal(clean_strings(remove = "("), "argument", "regular expression")
})

test_that("variants and typos merge, but codes and frequent levels stay apart", {
  x <- rep(
    c("Married", "Maried", "CC", "CH", "Tariff", "Tariff+", "Zone 1", "Zone 2"),
    c(99, 1, 99, 1, 50, 50, 99, 1)
  )
  new <- c("MARRIED ", "_Mar&ried7", "Maried", "Marrid", "CH", "CD", "Tariff+", "Zone 2", "Zone 3")
  expect_identical(cleaned(x, clean_strings(), new), c("Married", "Married", new[-(1:2)]))
  expect_identical(cleaned(x, clean_strings(typos = 2), new), c(rep("Married", 4), new[-(1:4)]))
})

test_that("levels that only look like variants or numbers are left alone", {
  x <- rep(c("Premium", "Premium+", "Windows", "Windows 10", "< median"), c(900, 2, 900, 2, 900))
  new <- c("Premium+", "Windows 10", "Windows 11", "> median")
  expect_identical(cleaned(x, clean_strings(), new), new)
  for (x in list(c(rep(0:3, 24), "4+"), c("1.234", "2.500"), c("12E3", "45E1", "1234"))) {
    expect_identical(suppressMessages(cleaned(x, clean_types())), x)
  }
  expect_identical(cleaned(c("12.5%", "7 %", "n/a"), clean_types()), c(12.5, 7, NA))
  stray <- read_data(shared_path("data", "Extra_characters.csv"))
  stray <- predict(fit_recipe(~., stray, clean_strings()), stray)
  expect_identical(lengths(lapply(stray, unique)), c(gender = 2L, marital = 2L))
})

test_that("Unicode forms of a level, and no-break spaces, give its commonest spelling", {
  composed <- "Besan\u00e7on la Ville"
  apart <- "Besanc\u0327on la Ville"
  new <- c(composed, apart, "BESANC\u0327ON\u00a0la Ville")
  expect_identical(cleaned(composed, clean_strings(), new), rep(composed, 3))
  expect_identical(cleaned(c(apart, apart, composed), clean_strings(), new), rep(apart, 3))
})

test_that("a factor or the outcome can keep variants apart", {
  x <- rep(c("Gold", "Gold*", "GOLD", "Gold_"), c(200, 20, 20, 20))
  step <- clean_strings(keep_distinct = TRUE)
  expect_identical(cleaned(factor(x), step), factor(x))
  data <- data.frame(x, y = 5 * (x %in% c("Gold*", "GOLD")) + c(-1, 1))
  expect_identical(predict(fit_recipe(y ~ x, data, step), data)$x, sub("_", "", x))
})
