# Writes factorial.json: R's fits of the simulated responses in factorial.csv.
# glmer's inner loop is run to its end. As it comes it stops early, and one SE here is 0.8% lower.
suppressMessages({library(lmerTest); library(ordinal); library(emmeans)})
emm_options(lmer.df = "satterthwaite")
data <- read.csv("factorial.csv")
cases <- list(
  c("linear", "log(rating) ~ sonority + factor(class) + (1 + sonority | participant) + (1 | item)", "class"),
  c("linear", "log(rt) ~ kind * voice + scale(age) + (1 + kind | participant) + (1 | onset/item)", "kind | voice"),
  c("linear", "rating ~ poly(sonority, 2) * voice + (sonority || participant) + (1 | item)", "voice"),
  c("linear", "I(-1000/rt) ~ 0 + kind + log(sonority + 1) + (1 | school/seat) + (1 | item)", "kind"),
  c("linear", "rating ~ kind + (1 + kind || participant) + (1 | item)", "kind"),
  c("linear", "rt ~ voice * kind + I(sonority^2) + (1 | participant) + (0 + scale(sonority) | participant)", "kind:voice"),
  c("linear", "scale(rating) ~ sonority * kind + (1 + voice | participant) + (1 | item)", "kind"),
  c("logistic", "correct ~ scale(sonority) + kind + (1 + scale(sonority) | participant) + (1 | item)", "kind"),
  c("logistic", "I(rating > 3) ~ 0 + kind + (1 | participant) + (1 | item)", "kind"),
  c("ordinal", "factor(rating) ~ scale(sonority) + kind + (1 + scale(sonority) | participant) + (1 | item)", "kind"))
numbers <- function(x) paste0("[", paste(ifelse(is.finite(x), signif(x, 8), "null"), collapse = ", "), "]")
rows <- function(table, names = rownames(table))
  paste0("{", paste0('"', names, '": ', apply(as.matrix(table), 1, numbers), collapse = ",\n    "), "}")
fits <- sapply(cases, function(case) {
  formula <- as.formula(case[2])
  model <- do.call(switch(case[1], linear = lmer, logistic = glmer, ordinal = clmm),
                   c(list(formula, data = quote(data)), if (case[1] == "logistic")
                     list(family = binomial, control = glmerControl(tolPwrss = 1e-12))))
  means <- emmeans(model, as.formula(paste("~", case[3])))
  tables <- list(means = summary(means), pairs = summary(pairs(means)))
  fields <- c(
    method = shQuote(case[1], "cmd"), formula = shQuote(case[2], "cmd"), by = shQuote(case[3], "cmd"),
    log_likelihood = as.numeric(logLik(model)), coefficients = rows(coef(summary(model))),
    sd = if (case[1] != "ordinal") numbers(as.data.frame(VarCorr(model))$sdcor),
    tests = if (case[1] == "linear") rows(anova(model)[3:6]),
    means = rows(tables$means[c("emmean", "SE", "df")], seq_len(nrow(tables$means))),
    pairs = rows(tables$pairs[c("estimate", "SE", "df", "p.value")], seq_len(nrow(tables$pairs))))
  paste0(" {", paste0('"', names(fields), '": ', fields, collapse = ",\n  "), "}")
})
known <- data[!is.na(data$age), ]
both <- anova(lmer(rating ~ sonority + (1 | participant) + (1 | item), known),
              lmer(rating ~ sonority + kind + age + (1 + sonority | participant) + (1 | item), known))
data$kind <- factor(data$kind); contrasts(data$kind) <- contr.sum(3)
summed <- lmer(rating ~ kind * voice + (1 + kind | participant) + (1 | item), data)
writeLines(c('{"fits": [', paste(fits, collapse = ",\n"), '],',
             paste0('"comparison": ', rows(both, c("small", "large")), ','),
             paste0('"summed": ', rows(coef(summary(summed))), ','),
             paste0('"summed_tests": ', rows(anova(summed)[3:6]), '}')), "factorial.json")
