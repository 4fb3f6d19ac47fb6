spar_harness_library(fuzz USES spar_output spar_problem)
