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
