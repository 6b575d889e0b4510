# Lints all the R code: Rscript tools/lint.R
# Unknown names are left to R CMD check, which sees the whole package at once.

source("tools/setup.R")
install_missing("lintr")

# Measuring complexity takes most of lintr's time, and code with two branches is far from the limit.
linters <- eval(str2lang(read.dcf(".lintr", "linters")[[1]]), asNamespace("lintr"))
measure <- linters$cyclocomp_linter
linters$cyclocomp_linter <- lintr::Linter(name = "cyclocomp_linter", function(source_expression) {
  branches <- c("if", "for", "while", "repeat", "&&", "||", "break", "next", "return")
  is_plain <- sum(source_expression$parsed_content$text %in% branches) <= 2
  if (is_plain) list() else measure(source_expression)
})
lints <- lintr::lint_dir(".", linters = linters, pattern = "[.](R|Rmd)$")
print(lints)

# The package has one namespace, where a second definition would silently replace the first.
code <- unlist(lapply(list.files("R", full.names = TRUE), function(file) as.list(parse(file))))
is_definition <- vapply(code, function(x) is.call(x) && identical(x[[1]], quote(`<-`)), TRUE)
names <- vapply(code[is_definition], function(x) deparse1(x[[2]]), "")
writeLines(sprintf("%s is defined twice.", names[duplicated(names)]))
quit(status = as.integer(length(lints) > 0 || anyDuplicated(names) > 0))
