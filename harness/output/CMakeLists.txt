spar_harness_library(output USES spar_findings spar_json)
