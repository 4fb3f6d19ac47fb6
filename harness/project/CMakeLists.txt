spar_harness_library(project USES spar_judge)
