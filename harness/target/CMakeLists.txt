spar_harness_library(target USES spar_build spar_result)
