cleaned <- function(x, step, new = x) {
  apply_to(fit_recipe(~x, data.frame(x = x), step), data.frame(x = new))$x
}

test_that("types are learned once, and new text is parsed the same way", {
  train <- data.frame(x = c("1,5", "2 000"), d = c("25/01/2024", "01/02/2024"), zip = c("01", "22"))
  rec <- fit_recipe(~., train, clean_types())
  new <- data.frame(x = c("1,234", "oops"), d = "03/04/2024", zip = "5")
  expect_message(result <- predict(rec, new), "x \\(1 row that did not parse")
  expect_identical(result, data.frame(x = c(1.234, NA), d = as.Date("2024-04-03"), zip = "5"))
  expect_identical(predict(rec, result), result)
  expect_identical(
    as.character(cleaned(c(10, 2), clean_types(to = "factor"), c(2, 3, NA))), c("2", "(unseen)", NA)
  )
})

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

test_that("levels are recoded, and unseen ones placed", {
  expect_identical(
    cleaned(c("Jon", "Ann", NA), recode_levels(map = c(Jon = "John"))), c("John", "Ann", NA)
  )
  expect_identical(
    cleaned(c("a", "b"), recode_levels(map = c(a = "z"), others = "missing")), c("z", NA)
  )
  data <- from_counts(c("Auto", "CC", "CH"), c(800, 2000, 400), c(89, 561, 577))
  placed <- function(method) {
    rec <- fit_recipe(y ~ x, data, merge_unseen(method = method))
    as.character(apply_to(rec, data.frame(x = c("CP", NA)))$x)
  }
  methods <- c(other = "Other", commonest = "CC", rarest = "Auto", riskiest = "CH")
  for (method in names(methods)) expect_identical(placed(method), c(methods[[method]], NA))
  expect_refusal(placed("error"), "unseen", "`x`")
})

test_that("rules equal R's own evaluation, and refuse what is not row-wise", {
  data <- mixed_table()
  limit <- 40
  conditions <- rlang::exprs(
    amount > limit | owner & score < -1, !(job %in% c("clerk", NA)) & -score > 0, job != "nurse",
    is.na(job) | age %in% 20:30,
    ifelse(owner, log(amount), sqrt(age)) / 2^1 >= pmin(2, abs(score), 3)
  )
  for (condition in conditions) {
    rec <- fit_recipe(y ~ ., data, clean_values(twin = !!condition))
    holds <- eval(condition, data) %in% TRUE
    expect_identical(predict(rec, data)$twin, replace(data$twin, holds, NA))
    expect_equal(tidy(rec, 1)$n, sum(holds))
  }
  rec <- fit_recipe(
    y ~ ., data, clean_values(job = is.na(job) ~ region, amount = is.na(amount) ~ age)
  )
  expect_identical(
    predict(rec, data)$job, ifelse(is.na(data$job), as.character(data$region), data$job)
  )
  expect_identical(predict(rec, data)$amount, ifelse(is.na(data$amount), data$age, data$amount))
  expect_refusal(clean_values(age = age > mean(age)), "expression", "mean")
  expect_refusal(step_table(data, clean_values(age = job > 1)), "expression", "job")
  expect_refusal(step_table(data, clean_values(age = y == 1)), "absent", "`y`")
})

test_that("useless columns go, and look-alikes stay", {
  data <- data.frame(
    id = paste0("k", 1:40), row = 1:40, year = 1981:2020, income = (1:40)^2,
    a = rep(0:1, 20), b = rep(1:0, 20),
    c = rep(1:0, 20), g = c("u", NA), h = factor(c("u", NA)), i = c(NA, "u"),
    void = c(1, rep(NA, 39)),
    day = Sys.Date()
  )
  rec <- fit_recipe(~., data, drop_identifiers(), drop_duplicates(), drop_missing(), drop_columns())
  expect_identical(rec$outputs, c("year", "income", "a", "b", "g", "i"))
  history <- tidy(rec, detail = "columns")
  expect_identical(history$reason[history$column == "c"], "a copy of b")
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
