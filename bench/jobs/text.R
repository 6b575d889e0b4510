# Numbers as text, nearly all distinct.

delayedAssign("data", data.frame(amount = sprintf("%.2f", stats::runif(1e6, -1e6, 1e6))))
delayedAssign("fit", fit_recipe(~., data, clean_types()))
by_base <- peer("as.numeric()", function() as.numeric(data$amount), function(ours, theirs) {
  is_close(ours$amount, theirs, 1e-15)
}, target = 1)
compare(
  "text", "fit and apply clean_types()",
  function() predict(fit_recipe(~., data, clean_types()), data), copy_floor(data), by_base
)
compare("text", "apply clean_types()", function() predict(fit, data), copy_floor(data), by_base)
