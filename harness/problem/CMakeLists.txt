spar_harness_library(problem USES spar_subject)
