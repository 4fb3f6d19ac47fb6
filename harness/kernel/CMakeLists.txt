spar_harness_library(kernel USES spar_problem m)
