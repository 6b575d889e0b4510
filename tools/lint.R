# Lints all the R code: Rscript tools/lint.R
# Unknown names are left to R CMD check, which sees the whole package at once.

source("tools/setup.R")
install_missing("lintr")
lints <- lintr::lint_dir(".", pattern = "[.](R|Rmd)$")
print(lints)

# The package has one namespace, where a second definition would silently replace the first.
code <- unlist(lapply(list.files("R", full.names = TRUE), function(file) as.list(parse(file))))
is_definition <- vapply(code, function(x) is.call(x) && identical(x[[1]], quote(`<-`)), TRUE)
names <- vapply(code[is_definition], function(x) deparse1(x[[2]]), "")
writeLines(sprintf("%s is defined twice.", names[duplicated(names)]))
quit(status = as.integer(length(lints) > 0 || anyDuplicated(names) > 0))
