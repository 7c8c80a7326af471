# Goes into the exported script just before the fit, so that loading and reading are not timed.
for (package in c("lme4", "lmerTest", "ordinal", "MASS")) loadNamespace(package)
fits <- list()
invisible(gc())
started <- proc.time()

report <- function(fit) {
  stopifnot(!inherits(fit, "try-error"))
  cat("\n", sum((proc.time() - started)[c("user.self", "sys.self")]), "\n")
}
