spar_embed_module(afl.c spar_mutator)
spar_harness_library(fuzz USES spar_output spar_problem spar_sources ${CMAKE_DL_LIBS})
