spar_harness_library(measure USES spar_project spar_timings spar_output m)
