spar_embed_module(afl.c spar_mutator)
spar_harness_library(fuzz USES spar_faults spar_target ${CMAKE_DL_LIBS})
