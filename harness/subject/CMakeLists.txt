spar_harness_library(subject USES spar_read spar_run)
