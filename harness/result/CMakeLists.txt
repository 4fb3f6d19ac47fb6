spar_harness_library(result USES spar_subject spar_timings spar_output m)
