spar_harness_library(findings USES spar_shrink spar_result m)
