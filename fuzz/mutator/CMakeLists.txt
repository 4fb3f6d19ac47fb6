# afl-fuzz loads this module. It holds the supervised child, whose code must therefore be able to
# stand in a shared object. These flags keep that code as fast in a program as it was.
add_library(spar_mutator MODULE mutator.c)
target_link_libraries(spar_mutator PRIVATE spar_process)
target_link_options(spar_mutator PRIVATE -s -Wl,--exclude-libs,ALL)
foreach(library spar_base spar_runtime spar_process)
  set_property(TARGET ${library} PROPERTY POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${library} PRIVATE -fno-semantic-interposition -ftls-model=initial-exec)
endforeach()
