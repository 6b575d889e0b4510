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

# A card's headline verdicts, named by their checks.
headlines <- function(x, data, ..., cross_validate = FALSE) {
  verdicts <- report_verdicts(x, data, ..., cross_validate = cross_validate)
  with(verdicts[verdicts$headline, ], rlang::set_names(verdict, check))
}

failures <- function(...) names(which(headlines(...) == "fail"))

# Rows whose odds of the event are some `times` those of portfolio().
with_odds <- function(data, times) {
  withr::local_seed(5)
  data[data$y == 1 | runif(nrow(data)) < 1 / times, ]
}

losses <- function(n, seed) {
  data <- portfolio(n, seed)
  withr::local_seed(seed)
  transform(data, y = rbeta(n, 2 * plogis(-1 + (45 - age) / 15), 2 * plogis(1 - (45 - age) / 15)))
}
