spar_harness_library(output USES spar_json)
