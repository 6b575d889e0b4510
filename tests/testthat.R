library(testthat)
library(prepline)

test_check("prepline")
