spar_harness_library(readers USES spar_stats)
