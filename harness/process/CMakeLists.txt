spar_harness_library(process USES spar_runtime)
