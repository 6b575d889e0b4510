# Installs what the other scripts need. They source this file from the repository's root.

declared_packages <- function(fields) {
  entries <- unlist(strsplit(stats::na.omit(read.dcf("DESCRIPTION", fields)[1, ]), ","))
  unname(trimws(entries))
}

package_name <- function(entries) sub("[ (].*", "", entries)

# Entries are names, perhaps with a least version, as in DESCRIPTION.
lacking <- function(entries) {
  is_met <- vapply(entries, function(entry) {
    least <- if (grepl(">=", entry)) gsub(".*>= *|[)]", "", entry) else "0.0"
    name <- package_name(entry)
    nzchar(system.file(package = name)) && utils::packageVersion(name) >= least
  }, TRUE)
  entries[!is_met]
}

use_writable_library <- function() {
  if (file.access(.libPaths()[[1]], 2) != 0) {
    own <- path.expand(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][[1]])
    dir.create(own, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(own, .libPaths()))
  }
}

repositories <- function() {
  repos <- getOption("repos")
  replace(repos, repos == "@CRAN@", "https://cloud.r-project.org")
}

# Debian's packages come built, which saves many minutes, but only root can install them.
install_from_debian <- function(names) {
  is_debian_r <- "/usr/lib/R/site-library" %in% .libPaths() && nzchar(Sys.which("apt-get"))
  if (!is_debian_r || Sys.info()[["effective_user"]] != "root") {
    return(invisible())
  }
  system2("apt-get", c("update", "-qq"))
  offered <- system2("apt-cache", c("pkgnames", "r-cran-"), stdout = TRUE)
  debian_name <- function(names) paste0("r-cran-", tolower(names))
  elsewhere <- names[!debian_name(names) %in% offered]
  if (length(elsewhere) > 0) {
    index <- utils::available.packages(repos = repositories())
    names <- c(names, unlist(tools::package_dependencies(elsewhere, index, recursive = TRUE)))
  }
  wanted <- intersect(debian_name(names), offered)
  system2(
    "apt-get", c("install", "-y", "-qq", "--no-install-recommends", wanted),
    env = "DEBIAN_FRONTEND=noninteractive"
  )
}

install_missing <- function(entries) {
  use_writable_library()
  if (length(lacking(entries)) > 0) install_from_debian(package_name(lacking(entries)))
  if (length(lacking(entries)) > 0) {
    cores <- max(parallel::detectCores(), 1, na.rm = TRUE)
    utils::install.packages(package_name(lacking(entries)), repos = repositories(), Ncpus = cores)
  }
  if (length(lacking(entries)) > 0) {
    stop("Could not install ", toString(lacking(entries)), "; see above.", call. = FALSE)
  }
}

# Installs what prepline depends on, and the `suggested` packages.
install_needed <- function(suggested) {
  suggests <- declared_packages("Suggests")
  install_missing(c(
    declared_packages(c("Imports", "LinkingTo")), suggests[package_name(suggests) %in% suggested]
  ))
}

install_prepline <- function(suggested = character()) {
  install_needed(suggested)
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) Sys.setenv(MAKEFLAGS = "-j2")
  arguments <- c("CMD", "INSTALL", "--preclean", "--clean", "-l", shQuote(.libPaths()[[1]]), ".")
  message("Compiling prepline ...")
  r <- file.path(R.home("bin"), "R")
  output <- suppressWarnings(system2(r, arguments, stdout = TRUE, stderr = TRUE))
  if (!is.null(attr(output, "status"))) {
    writeLines(output)
    stop("prepline did not install; see above.", call. = FALSE)
  }
}
