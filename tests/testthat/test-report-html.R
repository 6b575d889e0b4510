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
