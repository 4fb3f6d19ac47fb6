spar_find_library(yaml HEADER yaml.h PACKAGE libyaml-dev)
spar_harness_library(judge USES spar_run spar_lib_yaml)
