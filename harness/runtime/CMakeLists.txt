spar_harness_library(runtime USES spar_base m)

# runtime_folder() takes its name from __FILE__, which must not hold the path of the checkout.
target_compile_options(spar_runtime PRIVATE "-fmacro-prefix-map=${SPAR_ROOT}=")
