spar_harness_library(profile USES spar_json m)
