spar_harness_library(timings USES spar_json m)
