spar_harness_library(faults USES spar_result m)
