spar_harness_library(findings USES spar_shrink)
target_sources(spar_findings PRIVATE ../subject/sketch.c)
