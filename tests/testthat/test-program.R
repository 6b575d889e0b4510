# Damaged fits give an error or a well-formed result. .ci/run repeats these under the sanitizers.

data <- transform(contract_table(100), shop = c("a", "b"), day = as.Date("2024-01-01") + 0:99 %/% 2)
fits <- list(
  fit_contract(list(
    clean_types(), clean_strings(status), clean_values(status = twin > 1 ~ note),
    transform_power(total, method = "rank_normal"), clip_outliers(twin),
    impute_missing(amount, spare, method = "neighbours"), impute_missing(by = c(status, note)),
    merge_rare(), encode_target(job), bin_numeric(amount), encode_dummy(region),
    scale_columns(score), bin_woe(age, grade, special = 30)
  ), data),
  fit_scorecard(y ~ score + grade + job, data, bin_woe(min_gain = 0)),
  fit_recipe(y ~ twin + total, data, contract_steps()[c(
    "add_aggregates", "add_rates", "add_rolling", "add_rolling_spread", "add_holt_winters",
    "add_trend",
    "add_neighbour_distance"
  )])
)

is_well_formed <- function(result, fit) {
  if (is_card(fit)) {
    return(is.double(result) && length(result) == nrow(data))
  }
  has_valid_codes <- function(x) !is.factor(x) || all(as.integer(x) %in% c(NA, seq_len(nlevels(x))))
  is.data.frame(result) && all(lengths(result) == nrow(data), vapply(result, has_valid_codes, TRUE))
}

verdict <- function(result, fit) if (is_well_formed(result, fit)) "sound" else "malformed"

test_that("a damaged file is refused, or predicts a well-formed result", {
  withr::local_seed(1)
  path <- withr::local_tempfile()
  words <- c(
    "null", "-1", "0", "7", "1e999", "2147483648", "0.5", "\"x\"", "[]", "{}", "true", "[1, \"a\"]"
  )
  texts <- lapply(fits, function(fit) {
    write_recipe(fit, path)
    paste(readLines(path, encoding = "UTF-8"), collapse = "\n")
  })
  outcomes <- vapply(1:300, function(round) {
    text <- texts[[1 + round %% 3]]
    tokens <- gregexpr("\"[^\"]*\"|-?[0-9][0-9.e+-]*|true|false", text)[[1]]
    at <- sample(length(tokens), 1)
    start <- tokens[[at]]
    end <- start + attr(tokens, "match.length")[[at]]
    bytes <- charToRaw(paste0(substr(text, 1, start - 1), sample(words, 1), substring(text, end)))
    if (round %% 5 == 0) bytes[sample(length(bytes), 2)] <- as.raw(sample(0:255, 2))
    writeBin(bytes, path)
    tryCatch(
      {
        fit <- read_recipe(path)
        tryCatch(suppressMessages(as_sql(fit, "t", "duckdb")), prepline_error_dialect = identity)
        verdict(suppressWarnings(suppressMessages(predict(fit, data)), "prepline_warning"), fit)
      },
      prepline_error = function(error) "refused"
    )
  }, "")
  expect_setequal(outcomes, c("sound", "refused"))
})

test_that("a fit edited by hand never crashes R", {
  withr::local_seed(2)
  junk <- list(
    NULL, NA, NA_integer_, NaN, -1L, 0L, .Machine$integer.max, -1, 0, 1e300, Inf, "", "job",
    NA_character_, list(), character(), 1:1000, TRUE, sum
  )
  damage <- function(x) {
    if (is.list(x) && length(x) > 0 && runif(1) < 0.97) {
      is_used <- rlang::names2(x) %in% c(
        "program", "ops", "recipe", "folds", "options", "bin_rows", "steps", "data"
      )
      at <- sample(length(x), 1, prob = 1 + 15 * is_used)
      x[at] <- list(damage(x[[at]]))
      return(x)
    }
    value <- sample(junk, 1)[[1]]
    is_editable <- is.atomic(x) && length(x) > 0 && is.atomic(value) && length(value) == 1
    way <- sample(if (is_editable) 4 else 1, 1)
    switch(way, value, x[-1], rev(x), replace(x, sample(length(x), 1), value))
  }
  outcomes <- vapply(1:800, function(round) {
    attempt <- function(code) tryCatch(suppressWarnings(suppressMessages(code)), error = identity)
    original <- fits[[1 + round %% 3]]
    # The class stays, since a bare list would go to another package's predict(), such as caret's.
    fit <- attempt(structure(as.list(damage(original)), class = class(original)))
    if (round %% 8 < 2) attempt(update(fit, data))
    result <- attempt(predict(fit, data))
    if (inherits(result, "error")) "refused" else verdict(result, fit)
  }, "")
  expect_setequal(outcomes, c("sound", "refused"))
})
