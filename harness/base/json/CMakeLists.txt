spar_find_library(jansson HEADER jansson.h PACKAGE libjansson-dev)
spar_find_library(yaml HEADER yaml.h PACKAGE libyaml-dev)
spar_harness_library(json USES spar_base spar_lib_jansson spar_lib_yaml)
