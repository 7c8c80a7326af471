# Reruns a Wordlikeness study's regressions. Needs lme4, lmerTest, ordinal and MASS.
# The regressions are listed at the end. Each leaves its model and coefficients in `fits`.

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
           else study$people[[name]][match(who, study$people$participant)]
  if (is.null(cells)) stop("There is no column ", name)
  ifelse(is.na(cells), "", trimws(cells))
}

is_number <- function(cells) grepl("^[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?$", cells)
as_number <- function(cells) as.numeric(ifelse(is_number(cells), sub(",", ".", cells), NA))

values_of <- function(study, name, ordered = NULL) {
  cells <- cells_of(study, name)
  blank <- tolower(cells) %in% c("", "na", "n/a", "#n/a", "nan", "inf", "-inf")
  numeric <- any(is_number(cells)) && all(is_number(cells) | blank)
  if (numeric && !name %in% c("item", "participant", ordered)) as_number(cells)
  else ifelse(cells == "", NA, cells)
}

# Successive differences for an ordered factor; else each level against the alphabetically first.
as_predictor <- function(values, ordering) {
  if (is.numeric(values)) return(values)
  seen <- unique(values)
  if (is.null(ordering))
    return(factor(values, seen[order(tolower(seen), seen, decreasing = c(FALSE, TRUE), method = "radix")]))
  values <- factor(values, intersect(ordering, seen))
  contrasts(values) <- MASS::contr.sdif(levels(values))
  values
}

# lme4 has no formula for an effect that is +1 on the left and -1 on the right, so the rows of its
# random-effects matrix are replaced. `signed` holds them, by the name of the grouping factor.
fit_paired <- function(formula, data, signed, control) {
  parts <- lme4::glFormula(formula, data, family = binomial, control = control)
  blocks <- parts$reTrms$Ztlist
  for (k in seq_along(blocks)) {
    replacement <- signed[[names(parts$reTrms$cnms)[k]]]
    if (!is.null(replacement)) blocks[[k]] <- replacement
  }
  parts$reTrms$Zt <- do.call(rbind, blocks)
  deviance <- do.call(lme4::mkGlmerDevfun, c(parts, list(control = control)))
  lme4::optimizeGlmer(deviance, optimizer = "bobyqa")
  deviance <- lme4::updateGlmerDevfun(deviance, parts$reTrms)
  best <- lme4::optimizeGlmer(deviance, optimizer = "bobyqa", stage = 2)
  lme4::mkMerMod(environment(deviance), best, parts$reTrms, fr = parts$fr)
}

rerun <- function(study, title, method, variables, fixed, random, slopes, orders, only) {
  cat("\n==", title, "==\n")
  suppressPackageStartupMessages(library(lme4))
  sides <- length(study$sides)
  of_item <- function(name) name != "participant" && name %in% names(study$items)
  usable <- rep(TRUE, sides * nrow(study$trials))
  for (name in names(only)) {
    values <- values_of(study, name)
    usable <- usable & (cells_of(study, name) %in% only[[name]] |
                        is.numeric(values) & values %in% na.omit(as_number(only[[name]])))
  }
  for (name in c(variables, random, unlist(lapply(slopes, `[[`, "group"))))
    usable <- usable & !is.na(values_of(study, name, names(orders)))
  kept <- rowSums(!matrix(usable, ncol = sides)) == 0
  trials <- study$trials[kept, ]
  rows <- rep(kept, sides)
  left <- seq_len(nrow(trials))
  right <- left + nrow(trials)

  # The fixed effects: R's own model matrix, and for `paired` the left item's less the right's.
  frame <- data.frame(row.names = seq_len(sum(rows)))
  for (name in variables)
    frame[[name]] <- as_predictor(values_of(study, name, names(orders))[rows], orders[[name]])
  join <- function(sign, parts) Reduce(function(a, b) call(sign, a, b), parts)
  crossed <- function(term) join(":", lapply(term, as.name))
  predictors <- join("+", c(list(1), lapply(fixed, crossed)))
  if (length(variables))  # mentioned first, to keep their order in the names of interactions
    predictors <- call("+", call("-", crossed(variables), crossed(variables)), predictors)
  each_side <- model.matrix(as.formula(call("~", predictors)), frame)
  x <- each_side
  if (method == "paired") x <- cbind(1, x[left, -1, drop = FALSE] - x[right, -1, drop = FALSE])
  decomposition <- qr(x)
  estimable <- sort(decomposition$pivot[seq_len(decomposition$rank)])[-1]

  won <- as.numeric(trials$chosen == trials$left)
  data <- data.frame(y = switch(method, linear = as.numeric(trials$rating), paired = won,
                                ordinal = factor(as.numeric(trials$rating)), split = c(won, 1 - won)))
  labels <- sprintf("x%d", estimable)
  for (k in estimable) data[[sprintf("x%d", k)]] <- x[, k]

  # The random effects: one uncorrelated term for each intercept (column 1) and slope.
  wanted <- lapply(random, function(group) list(group = group, column = 1))
  for (slope in slopes) {
    term <- which(vapply(fixed, identical, TRUE, slope$term))
    for (k in intersect(which(attr(each_side, "assign") == term), estimable))
      wanted <- c(wanted, list(list(group = slope$group, column = k)))
  }
  parts <- c("1", labels)
  signed <- list()
  for (term in wanted) {
    k <- term$column
    group <- cells_of(study, term$group)[rows]
    if (method == "split" && k == 1 && !of_item(term$group))
      group <- paste(group, rep(c("left", "right"), each = nrow(trials)))
    group <- factor(group)
    name <- tail(make.names(c(names(data), if (k == 1) term$group else paste0(term$group, ".x", k)),
                            unique = TRUE), 1)
    data[[name]] <- group[seq_len(nrow(data))]
    if (method == "paired" && of_item(term$group)) {
      data[[name]] <- factor(rep_len(levels(group), nrow(data)), levels(group))
      signed[[name]] <- Matrix::sparseMatrix(as.integer(group), c(left, left),
                                             x = c(each_side[left, k], -each_side[right, k]))
    }
    parts <- c(parts, sprintf("(%s | %s)", if (k == 1) "1" else sprintf("0 + x%d", k), name))
  }

  formula <- reformulate(parts, "y")
  control <- glmerControl(optimizer = "bobyqa", tolPwrss = 1e-12)
  model <- switch(method,
    linear = lmerTest::lmer(formula, data, control = lmerControl(optimizer = "bobyqa")),
    ordinal = ordinal::clmm(formula, data = data),
    split = glmer(formula, data, family = binomial, control = control),
    paired = fit_paired(formula, data, signed, control))
  coefficients <- coef(summary(model))
  rownames(coefficients)[match(labels, rownames(coefficients))] <- colnames(each_side)[estimable]
  print(coefficients)
  print(if (method == "ordinal") ordinal::VarCorr(model) else VarCorr(model))
  list(model = model, coefficients = coefficients)
}
