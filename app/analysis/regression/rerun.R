# Reruns a Wordlikeness study's regressions. Needs lme4, lmerTest, ordinal and MASS.
# The regressions are listed at the end. Each leaves its model and coefficients in `fits`.
# R tests a logit by z. Where Wordlikeness gives df for one, it tests the same statistic by t, on
# half of Satterthwaite's degrees of freedom, so its p-value is larger than the one printed here.

if (!l10n_info()[["UTF-8"]]) invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))

# Every cell is text, so that an item called NA or TRUE stays an item.
read_text <- function(path) {
  if (is.null(path)) return(NULL)
  table <- read.csv(path, colClasses = "character", na.strings = character(),
                    check.names = FALSE, encoding = "UTF-8")
  names(table)[1] <- sub("^\ufeff", "", names(table)[1])
  table
}

# The answered trials, of one block and with its own columns if there are several.
read_study <- function(responses, items, predictions, participants, block = NULL, columns = NULL) {
  trials <- read_text(responses)
  if (all(c("missed", "block") %in% names(trials))) trials <- trials[trials$missed != "1", ]
  if (!is.null(block)) trials <- trials[trials$block == block, columns]
  items <- read_text(items)
  if (!is.null(predictions)) {
    predictions <- read_text(predictions)
    for (model in setdiff(names(predictions), names(items)))
      items[[model]] <- predictions[[model]][match(items$item, predictions$item)]
  }
  rated <- "rating" %in% names(trials) || !"left" %in% names(trials)
  list(trials = if (rated) trials else trials[trials$left != trials$right, ],
       sides = if (rated) "item" else c("left", "right"),
       items = items, people = read_text(participants))
}

# A column's value for each trial; for pairs, the left items' and then the right items'.
cells_of <- function(study, name, is_response = FALSE) {
  who <- rep(study$trials$participant, length(study$sides))
  what <- unlist(study$trials[study$sides], use.names = FALSE)
  if (name == "participant") return(who)
  if (name == "item") return(what)
  cells <- if (is_response && name %in% names(study$trials)) study$trials[[name]]
           else if (name %in% names(study$items)) study$items[[name]][match(what, study$items$item)]
           else if (name %in% names(study$people)) study$people[[name]][match(who, study$people$participant)]
           else rep(study$trials[[name]], length(study$sides))
  ifelse(is.na(cells), "", trimws(cells))
}

without_marker <- function(term) {
  if (!is.call(term)) return(term)
  if (identical(term[[1]], as.name("left_minus_right"))) term[[1]] <- as.name("(")
  as.call(lapply(term, without_marker))
}

# lme4 has no formula for a term that is the left item's less the right item's. So the matrices are
# made with a row for each side, and subtracted. Intercepts are side bias, unless they are `by_item`.
paired_parts <- function(formula, data, by_item) {
  parts <- lme4::glFormula(formula, data, family = binomial)
  left <- seq_len(nrow(parts$X) / 2)
  right <- left + length(left)
  x <- parts$X[left, , drop = FALSE] - parts$X[right, , drop = FALSE]
  x[, colnames(x) == "(Intercept)"] <- 1
  decomposition <- qr(x)
  parts$X <- x[, sort(decomposition$pivot[seq_len(decomposition$rank)]), drop = FALSE]
  blocks <- parts$reTrms$Ztlist
  parts$reTrms$Zt <- do.call(rbind, lapply(seq_along(blocks), function(k) {
    z <- blocks[[k]]
    of_items <- any(all.vars(str2lang(names(blocks)[k])[[3]]) %in% by_item)
    subtracted <- rep_len(of_items | parts$reTrms$cnms[[k]] != "(Intercept)", nrow(z))
    z[, left] - subtracted * z[, right]
  }))
  parts$fr <- parts$fr[left, ]
  parts
}

# The steps of glmer(), but with a wider step for the Hessian of a singular fit. glmer()'s own can
# be swamped by rounding there, and then gives standard errors that are far too small.
fit_logit <- function(parts) {
  control <- lme4::glmerControl(tolPwrss = 1e-12)
  deviance <- do.call(lme4::mkGlmerDevfun, c(parts, list(control = control)))
  lme4::optimizeGlmer(deviance, optimizer = "bobyqa")
  deviance <- lme4::updateGlmerDevfun(deviance, parts$reTrms)
  best <- lme4::optimizeGlmer(deviance, optimizer = "bobyqa", stage = 2)
  if (min(best$par[which(parts$reTrms$lower == 0)]) < 0.01) {
    rise <- apply(diag(0.003, length(best$par)), 1,
                  function(step) deviance(best$par + step) + deviance(best$par - step) - 2 * best$fval)
    steps <- pmin(0.003 * sqrt(0.005 / abs(rise)), 0.02)  # about a twentieth of a standard error
    attr(best, "derivs")$Hessian <- optimHess(best$par, deviance, control = list(ndeps = steps))
    deviance(best$par)
  }
  lme4::mkMerMod(environment(deviance), best, parts$reTrms, fr = parts$fr)
}

# A row for each side of each trial in the subset. Where either side is incomplete, the response is NA.
#   response   its columns; `renamed` is its name in the formula if a predictor has the same
#   side       a name for the column that tells left from right
#   factors    each factor's levels; `ordered` get successive differences and `summed` sum coding
#   respelled  for a column: some of its cells, followed by what each is read as (nothing, for a 999)
#   groups     for each grouping factor, the cells that count as missing
#   complete   the columns inside poly(), which takes no missing value
#   only       the subset: the values kept in each column
model_data <- function(study, response, renamed = NULL, side = NULL,
                       numbers = NULL, factors = NULL, ordered = NULL, summed = NULL,
                       respelled = NULL, groups = NULL, complete = NULL, only = NULL) {
  trials <- study$trials
  sides <- length(study$sides)
  data <- data.frame(row.names = seq_len(sides * nrow(trials)))
  cells <- function(name) cells_of(study, name, is.null(renamed) && name %in% response)
  as_number <- function(cells) {
    values <- suppressWarnings(as.numeric(sub(",", ".", cells)))
    ifelse(is.finite(values), values, NA)
  }
  for (name in names(groups)) data[[name]] <- factor(cells(name), exclude = groups[[name]])
  respell <- function(name) {
    spellings <- matrix(as.character(respelled[[name]]), ncol = 2)
    at <- match(cells(name), spellings[, 1])
    ifelse(is.na(at), cells(name), spellings[at, 2])
  }
  for (name in numbers) data[[name]] <- as_number(respell(name))
  for (name in names(factors)) data[[name]] <- factor(respell(name), factors[[name]])
  for (name in side) data[[name]] <- factor(rep(study$sides, each = nrow(trials)))
  answer <- c(renamed, response)[1]
  if (sides == 2) {
    won <- as.numeric(trials$chosen == trials$left)
    data[[answer]] <- c(won, 1 - won)
  } else if (!is.null(renamed)) data[[answer]] <- as_number(trials[[response]])
  on_all_sides <- function(holds) rep(rowSums(!matrix(holds, ncol = sides)) == 0, sides)
  data[[answer]][!on_all_sides(complete.cases(data))] <- NA
  inside <- rep(TRUE, nrow(data))
  for (name in complete) inside <- inside & !is.na(data[[name]])
  for (name in names(only)) inside <- inside & cells_of(study, name) %in% only[[name]]
  data <- data[on_all_sides(inside), ]
  for (name in ordered) contrasts(data[[name]]) <- MASS::contr.sdif(levels(data[[name]]))
  for (name in summed) contrasts(data[[name]]) <- contr.sum(nlevels(data[[name]]))
  data
}

# R's own factor() would forget the coding of a column that is a factor already.
keep_coding <- function(x, ...) if (is.factor(x) && !...length()) x else base::factor(x, ...)

# `successes` are the answers that a logistic regression counts as 1.
rerun <- function(study, title, method, formula, by_item = NULL, successes = NULL, ...) {
  cat("\n==", title, "==\n", formula, "\n")
  suppressPackageStartupMessages(library(lme4))
  formula <- as.formula(without_marker(str2lang(formula)), list2env(list(factor = keep_coding)))
  if (!method %in% c("paired", "split")) study$sides <- study$sides[1]
  data <- model_data(study, ...)
  if (method == "ordinal" || length(successes)) {
    answers <- eval(formula[[2]], data)
    data$.response <- if (method == "ordinal") factor(answers)
                      else ifelse(is.na(answers), NA, answers %in% successes)
    formula[[2]] <- as.name(".response")
    formula[[3]] <- expandDoubleVerts(formula[[3]])
  }
  model <- switch(method,
    linear = lmerTest::lmer(formula, data, control = lmerControl(optimizer = "bobyqa")),
    ordinal = ordinal::clmm(formula, data = data),
    paired = fit_logit(paired_parts(formula, data, by_item)),
    fit_logit(glFormula(formula, data, family = binomial)))
  coefficients <- coef(summary(model))
  print(coefficients)
  print(if (method == "ordinal") ordinal::VarCorr(model) else VarCorr(model))
  list(model = model, coefficients = coefficients)
}
