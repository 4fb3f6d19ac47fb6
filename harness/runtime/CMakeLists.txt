spar_harness_library(runtime USES spar_base m)
