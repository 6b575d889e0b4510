#' Export a scorecard as PMML
#'
#' Writes a PMML 4.4 `Scorecard`, which decision engines import. It gives the score, with three
#' reason codes that name columns. It is stated in the raw columns, so steps that impute or merge
#' are already part of it. Under `unseen = "error"` no rule matches an unseen value, which PMML
#' makes an invalid result.
#'
#' @inheritParams write_card
#' @inheritSection write_card Files
#' @param path The file's path, such as `card.pmml` or `card.xml`.
#' @return `card`, invisibly.
#' @family ways to ship a fit
#' @examplesIf requireNamespace("modeldata", quietly = TRUE)
#' card <- fit_scorecard(Status ~ Seniority + Home, modeldata::credit_data, event = "bad")
#' write_pmml(card, tempfile(fileext = ".pmml"))
#' @export
write_pmml <- function(card, path) {
  card <- checked_fit(card, "scorecard")
  output_format(path, c("pmml", "xml"))
  kinds <- card$recipe$program$inputs
  if (length(kinds) == 0) stop_prepline("empty", "PMML cannot hold a card with no columns.")
  inputs <- names(kinds)
  outputs <- c("score", paste0("reason_", 1:3))
  outputs <- vapply(outputs, unused_label, "", inputs, USE.NAMES = FALSE)
  target <- unused_label("points", inputs)
  types <- ifelse(kinds == "number", "double", ifelse(kinds == "logical", "boolean", "string"))
  fields <- xml_leaves(
    "DataField",
    name = c(inputs, target), dataType = c(types, "double"),
    optype = ifelse(c(types, "double") == "double", "continuous", "categorical")
  )
  cases <- card_cases(card)
  # Some evaluators take unseen text for missing in `isMissing`, so missing text gets a name
  # instead.
  absent <- missing_label(unlist(lapply(cases, `[[`, "level")))
  mining <- c(
    xml_leaves("MiningField", name = inputs[types != "string"]),
    xml_leaves("MiningField", name = inputs[types == "string"], missingValueReplacement = absent),
    xml_leaves("MiningField", name = target, usageType = "target")
  )
  output_fields <- function(...) xml_leaves("OutputField", ...)
  characteristics <- Map(pmml_characteristic, cases, best_points(card), list(card), absent)
  model <- xml_element(
    "Scorecard",
    functionName = "regression", initialScore = card$table$points[[1]],
    useReasonCodes = "true", reasonCodeAlgorithm = "pointsBelow", baselineMethod = "max",
    children = c(
      xml_element("MiningSchema", children = mining),
      xml_element("Output", children = c(
        output_fields(name = outputs[[1]], dataType = "double", feature = "predictedValue"),
        output_fields(name = outputs[-1], dataType = "string", feature = "reasonCode", rank = 1:3)
      )),
      xml_element("Characteristics", children = unlist(characteristics))
    )
  )
  schema <- "http://www.dmg.org/PMML-4_4"
  document <- xml_element("PMML", xmlns = schema, version = "4.4", children = c(
    xml_element("Header", children = xml_leaves("Application", name = "prepline")),
    xml_element("DataDictionary", numberOfFields = length(fields), children = fields),
    model
  ))
  write_text(c("<?xml version=\"1.0\" encoding=\"UTF-8\"?>", document), path)
  invisible(card)
}

# The first attribute whose predicate holds gives the points, so a range needs only its upper end.
pmml_characteristic <- function(cases, best, card, absent) {
  input <- cases$input[[1]]
  test <- function(operator, ...) {
    xml_leaves("SimplePredicate", field = input, operator = operator, ...)
  }
  kind <- card$recipe$program$inputs[[input]]
  if (kind == "logical") {
    cases$level <- tolower(cases$level)
  } else if (kind != "number") {
    cases$level[cases$condition == "missing"] <- absent
    cases$condition[cases$condition == "missing"] <- "level"
  }
  attributes <- lapply(seq_len(nrow(cases)), function(i) {
    case <- take_rows(cases, i)
    predicate <- switch(case$condition,
      missing = test("isMissing"),
      special = test("equal", value = case$lower),
      level = test("equal", value = case$level),
      other = "<True/>",
      if (is.finite(case$upper)) test("lessOrEqual", value = case$upper) else test("isNotMissing")
    )
    xml_element("Attribute", partialScore = card$table$points[[case$row]], children = predicate)
  })
  column <- card$table$column[[cases$row[[1]]]]
  xml_element(
    "Characteristic",
    name = column, reasonCode = column, baselineScore = best, children = unlist(attributes)
  )
}

xml_element <- function(tag, ..., children) {
  c(sprintf("<%s%s>", tag, xml_attributes(...)), paste0("  ", children), sprintf("</%s>", tag))
}

xml_leaves <- function(tag, ...) sprintf("<%s%s/>", tag, xml_attributes(...))

xml_attributes <- function(...) {
  values <- lapply(list(...), function(x) if (is.double(x)) xml_numbers(x) else xml_text(x))
  pairs <- Map(function(name, value) sprintf(" %s=\"%s\"", name, value), names(values), values)
  do.call(paste0, c(list(""), unname(pairs), recycle0 = TRUE))
}

xml_numbers <- function(x) sub("Inf", "INF", exact_numbers(x))

xml_text <- function(x) {
  x <- enc2utf8(as.character(x))
  unfit <- x[grepl("[\u0001-\u0008\u000b\u000c\u000e-\u001f\ufffe\uffff]", x)]
  if (length(unfit) > 0) {
    stop_prepline("encoding", c(
      "XML cannot hold the control characters in {.val {unfit}}.",
      i = "Remove them from the table's names and levels, and fit again."
    ))
  }
  # An attribute would turn a raw tab or line break into a space.
  escapes <- c(
    `&` = "&amp;", `<` = "&lt;", `>` = "&gt;", `"` = "&quot;", `\t` = "&#9;", `\n` = "&#10;",
    `\r` = "&#13;"
  )
  for (raw in names(escapes)) x <- gsub(raw, escapes[[raw]], x, fixed = TRUE)
  x
}
