spar_harness_library(format USES spar_subject)
