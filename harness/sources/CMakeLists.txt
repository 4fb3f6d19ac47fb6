find_package(Threads REQUIRED)
spar_harness_library(sources USES spar_judge spar_output Threads::Threads)
