# Each folder is built as one library. An include names its folder, as in "process/child.h", and
# tests/layout checks that none runs against the order of the libraries.

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH SPAR_ROOT)

include(${CMAKE_CURRENT_LIST_DIR}/Embed.cmake)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
add_compile_options(
  -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wvla -Wno-missing-field-initializers
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  $<$<BOOL:${SPAR_WERROR}>:-Werror>)
if(SPAR_SANITIZE)
  add_compile_options(-fsanitize=${SPAR_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SPAR_SANITIZE})
endif()

# A file named *_avx2.c or *_neon.c holds that instruction set's code and nothing else. It is built
# only for its architecture, with its own flags; which one runs is decided at run time.
function(spar_select_sources variable)
  set(sources ${${variable}})
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(FILTER sources EXCLUDE REGEX "_avx2\\.c$")
  endif()
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    list(FILTER sources EXCLUDE REGEX "_neon\\.c$")
  endif()
  set(${variable} ${sources} PARENT_SCOPE)
  list(FILTER sources INCLUDE REGEX "_avx2\\.c$")
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2;-mpopcnt")
endfunction()

# spar_library(NAME [USES targets...] [EXTRA_SOURCES files...] [EXCLUDE regex])
# makes spar_NAME from the C files in this folder and below.
function(spar_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "USES;EXTRA_SOURCES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  spar_select_sources(sources)
  add_library(spar_${name} STATIC ${sources} ${arg_EXTRA_SOURCES})
  target_include_directories(spar_${name} PUBLIC ${SPAR_ROOT} ${SPAR_ROOT}/harness)
  target_link_libraries(spar_${name} PUBLIC ${arg_USES})
endfunction()

# The same for a part of the harness, which the command line may use and every spar program has.
function(spar_harness_library name)
  spar_library(${name} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY SPAR_HARNESS_LIBRARIES spar_${name})
  # PublicLibrary.cmake needs machine code, and optimised even where a parent project has no build type.
  set_property(TARGET spar_${name} PROPERTY INTERPROCEDURAL_OPTIMIZATION OFF)
  target_compile_options(spar_${name} PRIVATE -fno-lto $<$<CONFIG:>:-O2>)
endfunction()

# spar_joined_library(TARGET KEEP symbols... INPUTS linker-arguments... DEPENDS ...) makes an archive
# of one object, in which only the kept symbols are global. It is for linking with a user's code.
function(spar_joined_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KEEP;INPUTS;DEPENDS")
  # -d turns OpenMP's common symbols into ones that can be hidden. lld is dropping that option.
  find_program(SPAR_GNU_LINKER ld.bfd)
  set(linker ${CMAKE_LINKER})
  if(SPAR_GNU_LINKER AND NOT CMAKE_CROSSCOMPILING)
    set(linker ${SPAR_GNU_LINKER})
  endif()
  list(TRANSFORM arg_KEEP PREPEND --keep-global-symbol=)
  set(joined ${CMAKE_CURRENT_BINARY_DIR}/${target}.o)
  add_custom_command(OUTPUT ${joined} DEPENDS ${arg_DEPENDS} VERBATIM
    COMMAND ${linker} -r -d -o ${joined}.open ${arg_INPUTS}
    COMMAND ${CMAKE_OBJCOPY} --wildcard ${arg_KEEP} ${joined}.open ${joined})
  add_library(${target} STATIC ${SPAR_ON_DEMAND} ${joined})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
endfunction()

# Adds each folder that matches `pattern` and has a CMakeLists.txt.
function(spar_add_folders pattern)
  file(GLOB lists CONFIGURE_DEPENDS ${pattern}/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# spar_find_library(NAME HEADER file PACKAGE debian-package) makes the target spar_lib_NAME.
# The static library is preferred: loading a shared one costs more than solving a small input.
function(spar_find_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;PACKAGE" "")
  find_path(SPAR_${name}_INCLUDE_DIR ${arg_HEADER})
  find_library(SPAR_${name}_LIBRARY NAMES lib${name}.a ${name})
  if(NOT SPAR_${name}_INCLUDE_DIR OR NOT SPAR_${name}_LIBRARY)
    message(FATAL_ERROR "lib${name} is missing; on Debian, install ${arg_PACKAGE}")
  endif()
  add_library(spar_lib_${name} INTERFACE)
  target_include_directories(spar_lib_${name} SYSTEM INTERFACE ${SPAR_${name}_INCLUDE_DIR})
  target_link_libraries(spar_lib_${name} INTERFACE ${SPAR_${name}_LIBRARY})
  set_property(GLOBAL APPEND PROPERTY SPAR_FOUND_LIBRARIES ${SPAR_${name}_LIBRARY})
endfunction()

# Makes `source` reachable as share/spar/`name` beside the programs, as it is once installed.
function(spar_share name source)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/spar)
  file(CREATE_LINK ${source} ${PROJECT_BINARY_DIR}/share/spar/${name} SYMBOLIC)
endfunction()
