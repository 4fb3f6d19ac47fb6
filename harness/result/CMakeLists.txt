spar_harness_library(result USES spar_process spar_readers spar_output m)
