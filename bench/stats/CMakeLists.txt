spar_harness_library(stats USES spar_json m)
