#' Tidy up text, and merge variant spellings
#'
#' Cleans text that people typed, so that `"Married"`, `"married "` and `"_Married"` become one
#' level. By default it trims spaces and merges variant spellings. The other options are applied in
#' the order of the arguments. Missing stays missing, and blank text becomes missing.
#'
#' @section Variant spellings:
#' Levels that differ only in letter case, or in how Unicode stores the same letters, become their
#' commonest spelling. A no-break space becomes a space.
#'
#' A level that is a word with stray characters, such as `_Mar&ried`, becomes that word if the word
#' is much commoner. It must be twice as common if the strays are symbols such as `*`, `&` and `_`,
#' and 100 times as common if they are digits or other punctuation. Spaces, `+` and `-` are never
#' stray, and a word has at least four letters and no digits. So `CC` and `CH` stay apart, as do
#' `Zone 2` and `Zone`, and `Premium+` and `Premium`.
#'
#' A new level that is a training word with stray characters becomes that word, and any other stays
#' as it is. Columns of over 10,000 levels are not respelled.
#'
#' @inheritParams drop_nzv
#' @param trim Whether to remove white space from both ends.
#' @param remove A regular expression whose matches are deleted.
#' @param replace Replacements, each named by the regular expression that it replaces:
#'   `c("_+" = " ")` turns underscores into a space. The replacement is taken literally.
#' @param extract A regular expression whose first match is kept; text with no match becomes
#'   missing. Patterns are those of [stringi][stringi::about_search_regex]. In SQL they are passed
#'   to the database, so keep to the common syntax.
#' @param into With `extract` and one column, the name of a new column for the result.
#' @param case Whether to `"keep"` the letter case, or change it to `"lower"` or `"upper"`.
#' @param transliterate Whether to write Russian letters in Latin ones.
#' @param respell Whether to merge variant spellings.
#' @param typos How many typing errors to correct in a word, with `respell`: 1 turns `Maried` into
#'   `Married`. A word is corrected only if exactly one much commoner word is that close, and by at
#'   most one edit for every five letters.
#' @param keep_distinct Whether to leave variants unmerged when they may really differ: if they are
#'   levels of a factor, or if their outcomes differ (p below 0.01). If letter case matters in this
#'   way for a word, all its cases are kept. Different Unicode forms of one text are still merged.
#' @return A step for [fit_recipe()]. Its table has a row for each training `level` of each `column`
#'   that changed, with its `n` and what it `becomes`.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 8.
#' @family cleaning steps
#' @examples
#' people <- data.frame(status = c(rep("Married", 40), "married ", "_Mar&ried", "Maried", "Single"))
#' rec <- fit_recipe(~., people, clean_strings(typos = 1))
#' tidy(rec, "clean_strings")
#' @export
clean_strings <- function(..., trim = TRUE, remove = NULL, replace = NULL, extract = NULL,
                          into = NULL, case = "keep", transliterate = FALSE, respell = TRUE,
                          typos = 0, keep_distinct = FALSE) {
  check_flag(trim)
  if (!is.null(replace) && !(is_names(replace) && rlang::is_named(replace))) {
    stop_argument("replace", "text named by patterns, such as c(\"_+\" = \" \")", replace)
  }
  for (pattern in list(remove, extract, into)) {
    if (!is.null(pattern)) check_string(pattern, "a pattern or name")
  }
  for (pattern in c(remove, names(replace), extract)) check_pattern(pattern)
  check_choice(case, c("keep", "lower", "upper"))
  check_flag(transliterate)
  check_flag(respell)
  check_number(typos, min = 0, max = 3, whole = TRUE)
  check_flag(keep_distinct)
  new_step("clean_strings", rlang::enquos(...), list(
    trim = trim, remove = remove, replace = replace, extract = extract, into = into, case = case,
    transliterate = transliterate, respell = respell, typos = typos, keep_distinct = keep_distinct
  ))
}

check_pattern <- function(pattern) {
  if (!is_pattern(pattern)) stop_argument("a pattern", "a valid regular expression", pattern)
}

define_step("clean_strings",
  accepts = c("text", "factor", "ordered"),
  repairs = TRUE,
  why = "stray spaces and variant spellings would split its levels",
  fields = list(column = character(), level = character(), n = double(), becomes = character()),
  fit = function(source, columns, options) {
    if (!is.null(options$into) && length(columns) > 1) {
      stop_argument("into", "NULL when the step takes several columns", options$into)
    }
    # One scan for all the columns, and none unless some column has variants.
    delayedAssign("by_outcome", rlang::set_names(source_levels(source, columns, TRUE), columns))
    fits <- map_levels(source, columns, function(column, ...) {
      cleaning_result(column, ..., options, source, by_outcome[[column]])
    })
    counts <- vapply(fits, function(fit) nrow(fit$table), 0)
    summary <- noted("changed", columns[counts > 0], count_of(counts[counts > 0], "level"))
    # Cleaning very many levels again for each later summary would be slow.
    is_idle <- counts == 0 & pluck_all(fits, "has_many", TRUE) & is.null(options$into) &
      source_kinds(source, columns) == "text"
    gather_fits(fits, summary, idle = columns[is_idle])
  },
  plot = function(table, outcome) plot_levels(table, table$n, "Rows changed")
)

cleaning_ops <- function(output, options) {
  action <- function(...) list(op_text(output, ...))
  patterns <- c(rlang::rep_named(options$remove, ""), options$replace)
  c(
    if (options$trim) action("trim"),
    if (length(patterns) > 0) {
      Map(op_text, list(output), "replace", pattern = names(patterns), with = patterns)
    },
    if (!is.null(options$extract)) action("extract", pattern = options$extract),
    if (options$trim && length(patterns) > 0) action("trim"),
    if (options$case != "keep") action(options$case),
    if (options$transliterate) action("latin"),
    if (options$respell) action("replace", pattern = "\u00a0", with = " ")
  )
}

cleaning_result <- function(column, summary, declared, kind, options, source, by_outcome) {
  output <- options$into %||% column
  action <- function(...) list(op_text(output, ...))
  ops <- cleaning_ops(output, options)
  n_own_ops <- length(ops) - options$respell
  clean <- function(x) Reduce(function(x, op) apply_text_op(op, x), ops, x)
  n <- level_weights(summary)
  cleaned <- becomes <- clean(summary$levels)
  levels <- if (identical(cleaned, summary$levels)) cleaned else unique(cleaned[!is.na(cleaned)])
  if (options$respell && length(levels) > 0 && length(levels) <= most_spellings) {
    levels <- sort_bytes(levels)
    counts <- sum_by_group(cbind(n[!is.na(cleaned)]), match(stats::na.omit(cleaned), levels))
    forms <- commonest_forms(levels, c(counts))
    meant <- find_spellings(levels, c(counts), options$typos)
    if (isTRUE(options$keep_distinct) && any(meant != forms)) {
      form_of <- function(x) forms[match(clean(x), levels)]
      is_apart <- kind != "text" | forms %in% telling_variants(
        source_outcome(source), by_outcome, form_of, forms, meant
      )
      meant[is_apart] <- forms[is_apart]
    }
    tables <- spelling_tables(levels, meant)
    ops <- c(ops, action(
      "respell", folded = tables$folded, letters = tables$letters, typos = options$typos
    ))
    becomes <- apply_text_op(ops[[length(ops)]], cleaned)
  }
  # Without regular expressions, a database can still join the spellings that training had.
  if (isTRUE(options$must_run) && options$respell && !source_can_run(source, ops)) {
    ops <- ops[seq_len(n_own_ops)]
    recoded <- unique(new_table(keys = clean(summary$levels), values = becomes))
    recoded <- take_rows(recoded, which(recoded$keys != recoded$values))
    if (nrow(recoded) > 0) {
      ops <- c(ops, action(
        "recode", keys = recoded$keys, values = recoded$values, keeps_others = TRUE
      ))
    }
  }
  if (length(ops) > 0) {
    ops[[1]]$input <- column
    ops[[length(ops)]] <- keeping_kind(ops[[length(ops)]], kind, clean(as.character(declared)))
  }
  changed <- is.na(becomes) | becomes != summary$levels
  table <- take_rows(level_table(column, summary, becomes = becomes), changed)
  list(ops = ops, table = table, has_many = length(cleaned) > 1000)
}

# The `forms` whose outcomes differ from those of the level that they were taken to have `meant`.
telling_variants <- function(outcome, summary, form_of, forms, meant) {
  if (is.null(outcome$type)) {
    return(character())
  }
  other <- length(forms) + 1L
  groups <- c(match(form_of(summary$levels), forms, other), other)
  sums <- sum_by_group(evidence_sums(summary$sums, outcome), groups, other)
  variants <- which(meant != forms & !duplicated(forms))
  log_p <- vapply(variants, function(k) {
    groups_log_p(sums[c(k, match(meant[[k]], forms)), , drop = FALSE], outcome)
  }, 0)
  forms[variants[which(log_p < log(0.01))]]
}
