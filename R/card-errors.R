# How sure a scorecard's coefficients are, also under sampling weights.

# As source_logistic(), on the scale of the information that the sample has.
card_sums <- function(source, columns, coefficients, thinning = 1) {
  sums <- source_logistic(source, columns, coefficients, thinning)
  lapply(sums, `*`, likelihood_scale(source_outcome(source)))
}

# The variance of that likelihood's gradient under sampling weights. For other rows it is the
# information, and this gives NULL.
gradient_variance <- function(source, columns, coefficients) {
  outcome <- source_outcome(source)
  if (is.null(outcome$information)) {
    return(NULL)
  }
  prefix <- unused_prefix("error", c(names(source$table$kinds), op_outputs(source$state$ops)))
  event <- paste(prefix, "event")
  risk <- paste(prefix, "risk")
  parts <- paste(prefix, seq_along(coefficients))
  is_event <- outcome_op(outcome)
  is_event[c("output", "kind", "values")] <- list(event, "number", as.double(is_event$values == 2))
  ops <- c(
    list(
      is_event[names(is_event) != "levels"],
      op_linear(columns, risk, coefficients[-1], coefficients[[1]]), op_logistic(risk)
    ),
    Map(function(part, x) {
      op_formula(part, quote((y - p) * x), y = event, p = risk, x = x)
    }, parts, c(list(1), columns), USE.NAMES = FALSE)
  )
  squared <- source_squared_weights(source_with_ops(source, ops))
  products <- source_products(squared, parts, new_terms(seq_along(parts), 1, 0), TRUE)
  matrix(products, length(parts)) * likelihood_scale(outcome)^2
}

with_ridge <- function(information, penalty) {
  diag(information)[-1] <- diag(information)[-1] + penalty
  information
}

# The covariance of the coefficients under a ridge; NA for those that it does not determine.
coefficient_covariance <- function(information, penalty) {
  qr.coef(qr(with_ridge(information, penalty), tol = 1e-11), diag(nrow(information)))
}

# The diagonal of that `covariance` or, under sampling weights, of its sandwich.
coefficient_variances <- function(covariance, model) {
  variances <- diag(covariance)
  if (is.null(model$spread)) {
    return(variances)
  }
  covariance[is.na(covariance)] <- 0
  sandwich <- rowSums((covariance %*% with_ridge(model$spread, model$penalty)) * covariance)
  replace(pmax(sandwich, 0), is.na(variances), NA)
}

# There is no p-value: the bins and the columns were chosen for fitting these same rows.
coefficient_table <- function(model) {
  information <- model$sums$information
  covariance <- coefficient_covariance(information, model$penalty)
  if (!model$converged || (is.null(model$errors) && any(diag(covariance) > 100^2, na.rm = TRUE))) {
    warn_prepline("separation", c(
      "The logistic fit has no stable solution: the columns separate the classes almost perfectly.",
      i = "Look for a column that leaks the outcome, or set {.arg penalty} above 0."
    ))
  }
  error <- sqrt(coefficient_variances(covariance, model))
  if (is.null(model$kept)) {
    centred <- diag(information) - information[1, ]^2 / information[[1]]
    vif <- c(NA, (diag(coefficient_covariance(information, 0)) * centred)[-1])
  } else {
    error <- c(error, model$kept$std_error[-1])
    vif <- model$kept$vif
  }
  new_table(
    term = c("(Intercept)", model$columns), estimate = model$coefficients, std_error = error,
    vif = as.double(vif)
  )
}
