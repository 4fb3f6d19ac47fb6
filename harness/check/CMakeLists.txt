find_package(Threads REQUIRED)
spar_harness_library(check USES spar_format spar_judge spar_findings spar_problem Threads::Threads)
