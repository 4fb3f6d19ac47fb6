spar_harness_library(shrink USES spar_result)
