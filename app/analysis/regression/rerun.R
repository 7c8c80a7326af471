# Reruns a Wordlikeness study's regressions. Needs lme4, lmerTest, ordinal and MASS.
# The regressions are listed at the end. Each leaves its model and coefficients in `fits`.
# R tests a logit by z. Where Wordlikeness gives df for one, it tests the same statistic by t.

if (!l10n_info()[["UTF-8"]]) invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))

# Every cell is text, so that an item called NA or TRUE stays an item.
read_text <- function(path) {
  if (is.null(path)) return(NULL)
  table <- read.csv(path, colClasses = "character", na.strings = character(),
                    check.names = FALSE, encoding = "UTF-8")
  names(table)[1] <- sub("^\ufeff", "", names(table)[1])
  table
}

read_study <- function(responses, items, predictions, participants) {
  trials <- read_text(responses)
  items <- read_text(items)
  if (!is.null(predictions)) {
    predictions <- read_text(predictions)
    for (model in setdiff(names(predictions), names(items)))
      items[[model]] <- predictions[[model]][match(items$item, predictions$item)]
  }
  rated <- "rating" %in% names(trials)
  list(trials = trials[if (rated) trials$rating != "" else trials$left != trials$right, ],
       sides = if (rated) "item" else c("left", "right"),
       items = items, people = read_text(participants))
}

# A column's value for each trial; for pairs, the left items' and then the right items'.
cells_of <- function(study, name) {
  who <- rep(study$trials$participant, length(study$sides))
  what <- unlist(study$trials[study$sides], use.names = FALSE)
  if (name == "participant") return(who)
  if (name == "item") return(what)
  cells <- if (name %in% names(study$items)) study$items[[name]][match(what, study$items$item)]
           else if (name %in% names(study$people)) study$people[[name]][match(who, study$people$participant)]
           else rep(study$trials[[name]], length(study$sides))
  ifelse(is.na(cells), "", trimws(cells))
}

# lme4 has no formula for a term that is the left item's less the right item's. So the matrices are
# made with a row for each side, and subtracted. What is outside left_minus_right() is side bias.
paired_parts <- function(formula, data) {
  left <- seq_len(nrow(data) / 2)
  right <- left + length(left)
  side_bias <- vapply(lme4::findbars(formula[[3]][[2]]), deparse1, "")
  formula[[3]][[3]][[1]] <- as.name("(")
  parts <- lme4::glFormula(formula, data, family = binomial)
  x <- parts$X[left, , drop = FALSE] - parts$X[right, , drop = FALSE]
  x[, 1] <- 1
  decomposition <- qr(x)
  parts$X <- x[, sort(decomposition$pivot[seq_len(decomposition$rank)]), drop = FALSE]
  blocks <- parts$reTrms$Ztlist
  parts$reTrms$Zt <- do.call(rbind, lapply(names(blocks), function(term) {
    z <- blocks[[term]]
    if (term %in% side_bias) z[, left] else z[, left] - z[, right]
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
  if (min(abs(best$par[seq_along(parts$reTrms$theta)])) < 0.01) {
    rise <- apply(diag(0.003, length(best$par)), 1,
                  function(step) deviance(best$par + step) + deviance(best$par - step) - 2 * best$fval)
    steps <- pmin(0.003 * sqrt(0.005 / abs(rise)), 0.02)  # about a twentieth of a standard error
    attr(best, "derivs")$Hessian <- optimHess(best$par, deviance, control = list(ndeps = steps))
    deviance(best$par)
  }
  lme4::mkMerMod(environment(deviance), best, parts$reTrms, fr = parts$fr)
}

# A row for each side of each complete trial.
#   added      names for the response and the side
#   factors    each factor's levels; those in `ordered` get successive differences
#   respelled  for a factor: other spellings, followed by the level that each stands for
#   groups     for each grouping factor, the cells that count as missing
#   only       the subset: the values kept in each column
model_data <- function(study, added, numbers = NULL, factors = NULL, ordered = NULL,
                       respelled = NULL, groups = NULL, only = NULL) {
  trials <- study$trials
  sides <- length(study$sides)
  won <- as.numeric(trials$chosen == trials$left)
  data <- setNames(data.frame(if (sides == 1) as.numeric(trials$rating) else c(won, 1 - won),
                              factor(rep(study$sides, each = nrow(trials)))), added)
  for (name in names(groups)) data[[name]] <- factor(cells_of(study, name), exclude = groups[[name]])
  for (name in numbers) {
    values <- suppressWarnings(as.numeric(sub(",", ".", cells_of(study, name))))
    data[[name]] <- ifelse(is.finite(values), values, NA)
  }
  for (name in names(factors)) {
    spellings <- matrix(as.character(respelled[[name]]), ncol = 2)
    data[[name]] <- factor(cells_of(study, name), c(factors[[name]], spellings[, 1]),
                           c(factors[[name]], spellings[, 2]))
  }
  usable <- complete.cases(data)
  for (name in names(only)) usable <- usable & cells_of(study, name) %in% only[[name]]
  data <- droplevels(data[rep(rowSums(!matrix(usable, ncol = sides)) == 0, sides), ])
  for (name in ordered) contrasts(data[[name]]) <- MASS::contr.sdif(levels(data[[name]]))
  data
}

rerun <- function(study, title, method, formula, added, ...) {
  cat("\n==", title, "==\n", formula, "\n")
  suppressPackageStartupMessages(library(lme4))
  formula <- as.formula(formula)
  data <- model_data(study, added, ...)
  if (method == "ordinal") data[[added[1]]] <- factor(data[[added[1]]])
  model <- switch(method,
    linear = lmerTest::lmer(formula, data, control = lmerControl(optimizer = "bobyqa")),
    ordinal = ordinal::clmm(formula, data = data),
    split = fit_logit(glFormula(formula, data, family = binomial)),
    paired = fit_logit(paired_parts(formula, data)))
  coefficients <- coef(summary(model))
  print(coefficients)
  print(if (method == "ordinal") ordinal::VarCorr(model) else VarCorr(model))
  list(model = model, coefficients = coefficients)
}
