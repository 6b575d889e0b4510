attack <- "<script>document.title='run'</script><img src=http://127.0.0.1:9/x>"

hostile_parts <- function() {
  data <- portfolio(1500)
  data$job[data$job == "driver"] <- "<script>"
  names(data)[names(data) == "debt"] <- attack
  split_data(data)
}

read_report <- function(x, ...) {
  skip_if_not_installed("xml2")
  xml2::read_html(write_report(x, withr::local_tempfile(fileext = ".html"), ...))
}

texts <- function(page, path) xml2::xml_text(xml2::xml_find_all(page, path))

first_table <- function(section) Find(is.data.frame, section)

test_that("a browser finds the tables and images, asks for nothing else, and runs nothing", {
  skip_on_cran()
  skip_if_not_installed("xml2")
  skip_if(!nzchar(Sys.which("chromium")), "Chromium is not installed")
  parts <- hostile_parts()
  card <- fit_scorecard(y ~ ., parts$train)
  card <- edit_bins(card, parts$train, age, cuts = c(35, 50), reason = attack)
  folder <- withr::local_tempdir()
  path <- write_report(card, file.path(folder, "report.html"), parts)

  # A frame of the same origin lets a script of ours look at the page as it was rendered.
  writeLines(con = file.path(folder, "probe.html"), "<iframe src='report.html' onload='
    const page = this.contentDocument, images = [...page.images];
    document.body.innerText = JSON.stringify({
      title: page.title, tables: page.querySelectorAll(`table`).length, images: images.length,
      drawn: images.filter(image => image.naturalWidth > 100).length, scripts: page.scripts.length,
      requests: this.contentWindow.performance.getEntriesByType(`resource`).map(x => x.name),
      cells: [...page.querySelectorAll(`td`)].map(cell => cell.textContent)
    })'></iframe>")
  dom <- system2("chromium", stdout = TRUE, stderr = FALSE, timeout = 120, c(
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update",
    "--allow-file-access-from-files",
    if (Sys.info()[["effective_user"]] == "root") "--no-sandbox",
    paste0("--user-data-dir=", folder, "/profile"), paste0("--log-net-log=", folder, "/net.json"),
    "--dump-dom", paste0("file://", folder, "/probe.html")
  ))
  seen <- jsonlite::fromJSON(texts(xml2::read_html(paste(dom, collapse = "\n")), "//body"))
  expect_identical(
    seen[c("title", "scripts", "requests")],
    list(title = "Scorecard report", scripts = 0L, requests = list())
  )
  expect_gt(seen$tables, 15)
  expect_gt(seen$images, 7)
  expect_identical(seen$drawn, seen$images)
  expect_true(all(c("<script>", attack) %in% seen$cells))
  expect_false(
    any(grepl("127.0.0.1:9", readLines(file.path(folder, "net.json"), warn = FALSE), fixed = TRUE))
  )
  links <- texts(xml2::read_html(path), "//@src | //@href")
  expect_true(all(grepl("^(data:|#)", links)))
})

test_that("the figures are those of the metrics and of monitor(), by sample or period", {
  parts <- hostile_parts()
  card <- fit_scorecard(y ~ ., parts$train)
  sections <- report_sections(card, parts)
  expect_named(sections, c("Overview", "Data", "Steps", "Bins", "Card", "Performance", "Stability"))
  expected <- metric_all(parts$test$y, predict(card, parts$test))
  expect_near(
    first_table(sections$Performance)[2, 3:6],
    c(unlist(expected[2, 2:4], use.names = FALSE), expected$value[[3]]), 1e-12
  )
  young <- parts$test
  young$y[young$opened >= "2024-06-01"] <- NA
  monthly <- report_sections(card, young, period = opened)
  expect_identical(first_table(monthly$Stability)$psi, monitor(card, young, opened)$periods$psi)
  expect_identical(nrow(first_table(monthly$Performance)), 5L)
  expect_match(monthly$Performance[[1]], "2024-06-01", all = FALSE)
})

test_that("a recipe is judged through a model, with out-of-fold codes for its training rows", {
  parts <- split_data(mixed_table())
  rec <- fit_recipe(y ~ . - total, parts$train, encode_target(job), bin_woe(score, amount, owner))
  prepared <- predict(rec, parts$train, training = TRUE)
  gini <- metric_gini(prepared$y, fitted(glm(y ~ ., binomial, prepared)))
  parts$test$age <- parts$test$age + 30
  sections <- report_sections(rec, parts)
  expect_equal(first_table(sections$Performance)$gini[[1]], gini, tolerance = 1e-4)
  psi <- sections$Stability[[3]]
  expect_identical(c(psi$column[[1]], psi$drift[[1]]), c("age", "test"))
})

test_that("any outcome, or none, gives a report", {
  skip_on_cran()
  headings <- function(...) texts(read_report(...), "//h2")
  logged <- fit_recipe(Ozone ~ ., airquality, transform_power(Ozone, method = "log"), bin_woe(Wind))
  expect_true("Performance" %in% headings(logged, airquality))
  expect_true(
    "Performance" %in% headings(fit_recipe(Species ~ ., iris, bin_woe(1:2)), split_data(iris))
  )
  expect_identical(
    headings(fit_recipe(~., iris, drop_nzv()), iris), c("Overview", "Data", "Steps", "Stability")
  )
  expect_identical(headings(fit_recipe(~., iris)), "Overview")
  expect_refusal(write_report(logged, tempfile(), list(airquality)), "argument", "name")
  expect_refusal(write_report(logged, tempfile(), airquality[-3]), "absent", "Wind")
})

skip_without_pandoc <- function() {
  skip_on_cran()
  skip_if_not_installed("xml2")
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available("2.0"))
}

test_that("the template gives the same tables as the report", {
  skip_without_pandoc()
  path <- file.path(withr::local_tempdir(), "report.Rmd")
  rmarkdown::draft(path, "report", package = "prepline", edit = FALSE)
  made <- new.env()
  page <- xml2::read_html(rmarkdown::render(path, envir = made, quiet = TRUE))
  expected <- read_report(made$fit, made$data)
  expect_identical(trimws(gsub("\\s+", " ", texts(page, "//td"))), texts(expected, "//td"))
  expect_length(xml2::xml_find_all(page, "//img"), length(xml2::xml_find_all(expected, "//img")))
})

test_that("fits print as tables in R Markdown, where names stay text", {
  skip_without_pandoc()
  data <- portfolio(1000)[-1]
  names(data)[[1]] <- name <- "a|b *c* <script> $d$ `e` @f"
  card <- fit_scorecard(y ~ ., data)
  objects <- list(
    card, card$recipe, summary(card), monitor(card, data), profile_data(data),
    on_worked(fit_calibrator),
    on_worked(confusion_table), cross_validate(y ~ ., data),
    search_plan(y ~ ., data, options = list(l1 = 0:1))
  )
  path <- withr::local_tempfile(
    fileext = ".Rmd", lines = sprintf("```{r, echo = FALSE}\nobjects[[%d]]\n```\n", 1:9)
  )
  page <- xml2::read_html(
    rmarkdown::render(
      path, rmarkdown::html_fragment(pandoc_args = c("-M", "title=Fits")), quiet = TRUE
    )
  )
  expect_gte(length(xml2::xml_find_all(page, "//table")), 11)
  expect_length(xml2::xml_find_all(page, "//pre | //script | //em"), 0)
  expect_gte(sum(gsub("\\s+", " ", texts(page, "//td")) == name), 3)
})
