# Time the calls that race.py lists in a folder, by the same rule as timing.py.
setwd(commandArgs(TRUE))
task <- jsonlite::read_json("task.json")
options(warn = -1)

now <- function() {
  if (task$clock == "cpu") sum(proc.time()[1:2]) else as.numeric(Sys.time())
}

read_input <- function(input) {
  shape <- unlist(input$shape)
  values <- readBin(input$file, "double", prod(shape))
  if (length(shape) == 2) matrix(values, shape[1]) else values
}

run <- function(entrant, inputs) {
  suppressMessages(library(entrant$library, character.only = TRUE))
  call <- str2lang(entrant$call)
  times <- c()
  while (length(times) < task$rounds && sum(times) < task$budget) {
    start <- now()
    calls <- 0
    while (!calls || now() - start < task$shortest) {
      fit <- eval(call, inputs)
      calls <- calls + 1
    }
    times <- c(times, (now() - start) / calls)
  }
  file <- tempfile(tmpdir = getwd())
  writeBin(as.numeric(eval(str2lang(entrant$finish), list(fit = fit))), file)
  version <- paste(entrant$library, packageVersion(entrant$library))
  list(seconds = min(times), file = file, version = version)
}

results <- lapply(task$cases, function(case) {
  inputs <- lapply(case, read_input)
  lapply(task$entrants, function(entrant) {
    tryCatch(run(entrant, inputs), error = function(e) list(failure = e$message))
  })
})
jsonlite::write_json(results, "results.json", auto_unbox = TRUE, digits = NA)
