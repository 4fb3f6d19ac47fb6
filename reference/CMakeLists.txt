spar_library(reference)
