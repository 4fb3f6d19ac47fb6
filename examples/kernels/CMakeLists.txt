# The same tests as a program of their own. `spar verify tests.c ...` needs none of this.
cmake_minimum_required(VERSION 3.21)
project(kernels C ASM)
find_package(spar REQUIRED)

add_executable(kernels tests.c plain.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_sources(kernels PRIVATE vector_neon.c brighten_neon.S)
else()
  target_sources(kernels PRIVATE vector_avx2.c brighten_sse2.S)
  set_source_files_properties(vector_avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
endif()
target_link_libraries(kernels PRIVATE spar::spar)
spar_add_fuzz_target(kernels)
