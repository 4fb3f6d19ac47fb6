spar_harness_library(measure USES spar_target m)
