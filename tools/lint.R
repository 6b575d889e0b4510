# Lints all the R code: Rscript tools/lint.R
# Unknown names are left to R CMD check, which sees the whole package at once.

source("tools/setup.R")
install_missing("lintr")
lints <- lintr::lint_dir(".", pattern = "[.](R|Rmd)$")
print(lints)
quit(status = as.integer(length(lints) > 0))
