# Blocks as HTML. All text passes through html_text().

most_shown_rows <- 1000

printable_text <- function(x) {
  gsub("[[:cntrl:]]", " ", iconv(enc2utf8(as.character(x)), "UTF-8", "UTF-8", sub = "?"))
}

html_text <- function(x) {
  x <- printable_text(x)
  stringi::stri_replace_all_fixed(
    x, c("&", "<", ">", "\""), c("&amp;", "&lt;", "&gt;", "&quot;"), vectorize_all = FALSE
  )
}

html_tag <- function(tag, content, attributes = "") {
  paste0("<", tag, attributes, ">", content, "</", tag, ">", recycle0 = TRUE)
}

# Marks the numeric columns whose cells show their size as a bar.
with_bars <- function(table, columns) structure(table, bars = columns)

report_style <- function() {
  css <- readLines(system.file("report.css", package = "prepline"))
  html_tag("style", paste(css, collapse = "\n"))
}

report_page <- function(title, sections) {
  ids <- tolower(names(sections))
  links <- html_tag("a", names(sections), sprintf(" href=\"#%s\"", ids))
  headings <- html_tag("h2", names(sections), sprintf(" id=\"%s\"", ids))
  c(
    "<!DOCTYPE html>", "<html lang=\"en\">", "<head>", "<meta charset=\"utf-8\">",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">",
    "<meta http-equiv=\"Content-Security-Policy\"",
    "  content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">",
    "<link rel=\"icon\" href=\"data:,\">",
    html_tag("title", html_text(title)), report_style(), "</head>",
    "<body class=\"prepline-page\">",
    html_tag("h1", html_text(title)),
    html_tag("nav", paste(links, collapse = " ")),
    paste0(headings, "\n", vapply(sections, section_html, "")),
    "</body>", "</html>"
  )
}

section_html <- function(section) html_tag("div", blocks_html(section), " class=\"prepline\"")

blocks_html <- function(blocks) {
  paste(collapse = "\n", unlist(Map(function(block, name) {
    if (rlang::is_bare_list(block)) {
      return(html_tag("details", paste0(html_tag("summary", html_text(name)), blocks_html(block))))
    }
    content <- if (is.data.frame(block)) {
      table_html(block)
    } else if (is.character(block)) {
      html_tag("p", html_text(block))
    } else {
      plot_html(block, name)
    }
    c(if (nzchar(name)) html_tag("h3", html_text(name)), content)
  }, unclass(blocks), rlang::names2(blocks))))
}

table_html <- function(table) {
  shown <- take_rows(table, seq_len(min(nrow(table), most_shown_rows)))
  classes <- ifelse(vapply(shown, is.numeric, TRUE), " class=\"number\"", "")
  is_verdicts <- isTRUE(attr(table, "is_verdicts"))
  cells <- Map(function(x, text, class, has_bars, is_verdict) {
    if (is_verdict) class <- sprintf(" class=\"verdict %s\"", html_text(sub(" ", "-", x)))
    # Each verdict's figure is in its own unit, so they share no decimals.
    if (is_verdicts && is.numeric(x)) text <- sub("[.]000$", "", text)
    if (has_bars) {
      share <- or_else(abs(x) / max(abs(x), 1e-300, na.rm = TRUE), 0)
      class <- sprintf(" class=\"number bar\" style=\"background-size: %.0f%% 70%%\"", 100 * share)
    }
    html_tag("td", html_text(text), class)
  }, shown, format_cells(shown), classes, names(shown) %in% attr(table, "bars"),
  is_verdicts & names(shown) == "Verdict")
  head <- html_tag("tr", paste(html_tag("th", html_text(names(shown)), classes), collapse = ""))
  rows <- paste(html_tag("tr", do.call(paste0, unname(cells))), collapse = "\n")
  content <- html_tag("table", paste0(html_tag("thead", head), html_tag("tbody", rows)))
  class <- sprintf(" class=\"%s\"", if (nrow(shown) > 80) "wide long" else "wide")
  note <- if (nrow(table) > nrow(shown)) paste("The first 1,000 of", count_of(nrow(table), "row"))
  c(html_tag("div", content, class), html_tag("p", note))
}

# Gives the picture's size in inches.
save_picture <- function(plot, file) {
  inches <- attr(plot, "inches") %||% c(7.5, 5)
  ggplot2::ggsave(file, plot, width = inches[[1]], height = inches[[2]], dpi = 120, bg = "white")
  inches
}

plot_html <- function(plot, name) {
  file <- tempfile(fileext = ".png")
  on.exit(unlink(file))
  inches <- save_picture(plot, file)
  sprintf(
    "<img alt=\"%s\" width=\"%.0f\" src=\"data:image/png;base64,%s\">",
    html_text(trimws(paste("Plot", name))), 96 * inches[[1]],
    gsub("\n", "", jsonlite::base64_enc(readBin(file, "raw", file.size(file))), fixed = TRUE)
  )
}

# Each column as text. A column's numbers share their decimals unless their sizes differ widely.
format_cells <- function(table) {
  lapply(table, function(x) {
    text <- if (is.logical(x)) {
      ifelse(x, "yes", "no")
    } else if (is.numeric(x)) {
      size <- abs(x[is.finite(x)])
      if (all(size == round(size) & size < 1e15)) {
        format_count(x)
      } else if (max(size) < 100 && max(size) >= 0.001) {
        sprintf("%.3f", x)
      } else {
        ifelse(abs(x) >= 1000 & abs(x) < 1e15, format_count(x), sprintf("%.4g", x))
      }
    } else {
      as.character(x)
    }
    replace(as.character(text), is.na(x), "")
  })
}
