spar_harness_library(suites USES spar_target m)
