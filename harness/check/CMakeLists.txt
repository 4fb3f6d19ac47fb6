spar_harness_library(check USES spar_build spar_faults)
spar_embed(spar_check warm_python_source ${CMAKE_CURRENT_SOURCE_DIR}/warm/servers/warm.py)
spar_embed(spar_check warm_java_source ${CMAKE_CURRENT_SOURCE_DIR}/warm/servers/SparWarm.java)
