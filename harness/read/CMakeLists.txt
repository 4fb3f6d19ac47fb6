spar_harness_library(read USES spar_base)
