spar_harness_library(run USES spar_base)
