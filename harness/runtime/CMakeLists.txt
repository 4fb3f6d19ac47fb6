spar_harness_library(runtime USES spar_base m)

# runtime_folder() takes its name from __FILE__, which must not hold the path of the checkout.
target_compile_options(spar_runtime PRIVATE "-fmacro-prefix-map=${SPAR_ROOT}=")

# GCC would clear each small struct with `rep stos`, whose start alone is a tenth of a short case.
include(CheckCCompilerFlag)
set(clearing -mmemset-strategy=vector_loop:256:noalign,libcall:-1:noalign)
check_c_compiler_flag(${clearing} SPAR_CAN_CHOOSE_CLEARING)
if(SPAR_CAN_CHOOSE_CLEARING)
  target_compile_options(spar_runtime PRIVATE ${clearing})
endif()
