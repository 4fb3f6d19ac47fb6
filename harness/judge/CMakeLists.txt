spar_harness_library(judge USES spar_run spar_build)
spar_embed(spar_judge warm_python_source ${CMAKE_CURRENT_SOURCE_DIR}/servers/warm.py)
spar_embed(spar_judge warm_java_source ${CMAKE_CURRENT_SOURCE_DIR}/servers/SparWarm.java)
