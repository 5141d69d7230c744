# Times one R peer for benchmarks/real_data.py:  Rscript peers.R PEER TABLE.csv
# It loads the table and makes one call to warm up. Then, for each line on its input, it makes
# another and prints the time in ms. When its input ends, it prints the answers as JSON.
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[2])

lmer_fit <- function() {
  fit <- suppressMessages(lme4::lmer(exam ~ reading + (1 | school), data))
  effects <- lme4::ranef(fit, condVar = TRUE)
  lme4::fixef(fit)[[1]] + effects$school[[1]]
}
ash_fit <- function(...) ashr::get_pm(ashr::ash(data$z, data$se, ...))

peer <- switch(arguments[1],
  lmer = lmer_fit,
  ash_uniform = function() ash_fit(),
  ash_normal = function() ash_fit(mixcompdist = "normal"),
  ash_moments = function() {
    ash_fit(mixcompdist = "normal", outputlevel = c("PosteriorMean", "PosteriorSD"))
  }
)

answers <- peer()
input <- file("stdin", "r")
while (length(readLines(input, 1))) {
  start <- Sys.time()
  peer()
  cat(1000 * as.numeric(Sys.time() - start, units = "secs"), "\n")
  flush(stdout())
}
cat(jsonlite::toJSON(answers, digits = NA), "\n")
