# Trees as text in the language of add_columns(), and back again with every digit.

# How tightly each operator binds, as in R.
operator_ranks <- c(
  `|` = 1, `&` = 2, `!` = 3, `<` = 4, `<=` = 4, `>` = 4, `>=` = 4, `==` = 4, `!=` = 4, `+` = 5,
  `-` = 5, `*` = 6, `/` = 6, `%in%` = 7, `^` = 8
)

# The text is in brackets unless it binds more tightly than `above`.
formula_text <- function(tree, above = 0) {
  node <- written_node(tree)
  name <- node[["call"]]
  if (is.null(name)) {
    is_negative <- above > 0 && startsWith(node$text, "-")
    return(
      if (is_negative && above >= operator_ranks[["^"]]) paste0("(", node$text, ")") else node$text
    )
  }
  rank <- unname(operator_ranks[name])
  if (is.na(rank)) {
    return(sprintf("%s(%s)", name, toString(vapply(node$args, formula_text, ""))))
  }
  # Brackets round `a & b` inside `|` help a reader, and arithmetic runs from the left.
  aboves <- rep(switch(name, `|` = 2, `!` = 8, rank), length(node$args))
  if (name %in% c("+", "-", "*", "/", "&")) aboves[[1]] <- rank - 0.5
  parts <- unlist(Map(formula_text, node$args, aboves))
  text <- if (name == "!") paste0("!", parts) else paste(parts, collapse = paste0(" ", name, " "))
  if (rank > above) text else paste0("(", text, ")")
}

# A node whose tests of categories are calls, and whose other leaves are `text`.
written_node <- function(tree) {
  name <- tree[["call"]] %||% ""
  first <- tree[["args"]][[1]]
  if (!is.null(first[["levels"]])) {
    rest <- lapply(tree$args[-1], `[[`, "value")
    if (name == "is.na") {
      return(levels_node(first$column, "%in%", NA))
    }
    if (name == "coalesce" && (identical(rest, list(0)) || identical(rest, list(1)))) {
      return(levels_node(first$column, "%in%", c(first$levels, if (rest[[1]] == 1) NA)))
    }
  }
  if (nzchar(name) || !is.null(tree[["text"]])) tree else written_leaf(tree)
}

written_leaf <- function(leaf) {
  if (is.null(leaf[["column"]])) {
    list(text = exact_numbers(leaf$value))
  } else if (is.null(leaf[["levels"]])) {
    is_plain <- grepl("^[A-Za-z][A-Za-z0-9._]*$", leaf$column, perl = TRUE) &&
      make.names(leaf$column) == leaf$column
    list(text = if (is_plain) leaf$column else backslashed(leaf$column, "`"))
  } else if (length(leaf$levels) == 1) {
    levels_node(leaf$column, "==", leaf$levels)
  } else {
    tests <- lapply(list(NA, leaf$levels), levels_node, column = leaf$column, operator = "%in%")
    tree_call("ifelse", list(tests[[1]], NA, tests[[2]]))
  }
}

levels_node <- function(column, operator, levels) {
  set <- toString(replace(backslashed(levels, "\""), is.na(levels), "NA"))
  if (length(levels) != 1) set <- paste0("c(", set, ")")
  list(call = operator, args = list(tree_column(column), list(text = set)))
}

backslashed <- function(x, quote) {
  escaped <- gsub(paste0("([\\\\", quote, "])"), "\\\\\\1", x)
  paste0(quote, escaped, quote, recycle0 = TRUE)
}

# Text in quotes, a name in backticks, a plain name, or a number.
formula_tokens <- paste(
  sep = "|", "\"(?:[^\"\\\\]|\\\\.)*+\"", "`(?:[^`\\\\]|\\\\.)*+`", "[A-Za-z][\\w.]*",
  "\\d+(?:[.]\\d+)?(?:[eE][-+]?\\d+)?"
)

# A draft for resolve_tree(). R's parser may be off in a number's last digit, and spells names in
# the locale, so it is given neither. The text can call nothing but `c()` and a minus sign.
formula_draft <- function(text) {
  found <- gregexpr(paste0("(?s)", formula_tokens), text, perl = TRUE)
  tokens <- regmatches(text, found)[[1]]
  inner <- gsub("(?s)\\\\(.)", "\\1", substr(tokens, 2, nchar(tokens) - 1), perl = TRUE)
  is_name <- startsWith(tokens, "`")
  is_text <- startsWith(tokens, "\"")
  is_number <- grepl("^[0-9]", tokens)
  aliases <- sprintf(" %d", which(is_name))
  tokens[is_name] <- backslashed(aliases, "`")
  tokens[is_text] <- sprintf("\"%s\"", stringi::stri_escape_unicode(inner[is_text]))
  tokens[is_number] <- sprintf("%a", exact_doubles(tokens[is_number]))
  code <- text
  regmatches(code, found) <- list(tokens)
  draft <- rlang::try_fetch(
    draft_tree(str2lang(code), list2env(list(c = c, `-` = `-`), parent = emptyenv())),
    error = function(error) {
      stop_prepline("expression", parent = error, c(
        "The formula {.val {shorten(text, 80)}} cannot be read.",
        i = "Write it as for {.fn add_columns}."
      ))
    }
  )
  renamed_tree(draft, aliases, inner[is_name])
}

# The reverse of exact_numbers(). Text that is no number gives NA.
exact_doubles <- function(text) {
  x <- suppressWarnings(as.double(text))
  is_json <- grepl("^-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?$", text) & is.finite(x)
  replace(x, is_json, as.double(jsonlite::parse_json(paste0("[", toString(text[is_json]), "]"))))
}

# The columns that a draft compares with text, or tests by `%in%` for being missing.
draft_categories <- function(draft) {
  args <- draft[["args"]]
  is_text <- function(arg) is.character(arg[["value"]])
  is_test <- if (identical(draft[["call"]], "%in%")) {
    !is.numeric(draft[["set"]])
  } else {
    any(vapply(args, is_text, TRUE))
  }
  c(if (is_test) unlist(lapply(args, `[[`, "column")), unlist(lapply(args, draft_categories)))
}
