# Records in a program how it was built, for `bench` and `nightly` to store with their figures. The
# commit is that of the top-level project, so a user's program names theirs. It is read at every
# build, for which this file is also run as a script.

cmake_policy(VERSION 3.21)

if(NOT CMAKE_SCRIPT_MODE_FILE)
  # Include this before enabling C, to tell a project that has only C++.
  set(SPAR_STAMP_LANGUAGE C)
  if(CMAKE_CXX_COMPILER_LOADED AND NOT CMAKE_C_COMPILER_LOADED)
    set(SPAR_STAMP_LANGUAGE CXX)
  endif()

  # Whatever links `target` gets the stamp.
  function(spar_stamp target)
    if(NOT TARGET spar_stamp)
      set(source ${CMAKE_CURRENT_BINARY_DIR}/spar_stamp.c)
      set(language ${SPAR_STAMP_LANGUAGE})
      set(flags "${CMAKE_${language}_FLAGS}")
      foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
        string(TOUPPER ${config} upper)
        string(APPEND flags "$<$<CONFIG:${config}>: ${CMAKE_${language}_FLAGS_${upper}}>")
      endforeach()
      if(SPAR_SANITIZE)
        string(APPEND flags " -fsanitize=${SPAR_SANITIZE}")
      endif()
      add_custom_target(spar_stamp_source BYPRODUCTS ${source} VERBATIM COMMENT "Reading the commit"
        COMMAND ${CMAKE_COMMAND} -Dsource=${source} -Dproject=${CMAKE_SOURCE_DIR} "-Dflags=${flags}"
                "-Dcompiler=${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}"
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
      add_library(spar_stamp OBJECT ${source})
      add_dependencies(spar_stamp spar_stamp_source)
    endif()
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                 spar_stamp $<TARGET_OBJECTS:spar_stamp>)
  endfunction()
  return()
endif()

execute_process(COMMAND git -C ${project} rev-parse --verify --quiet HEAD
                OUTPUT_VARIABLE commit ERROR_QUIET)
execute_process(COMMAND git -C ${project} --no-optional-locks status --porcelain -uno
                OUTPUT_VARIABLE dirty ERROR_QUIET)
if(dirty)
  set(dirty yes)
endif()

set(pairs "")
foreach(name commit dirty compiler flags)
  string(STRIP "${${name}}" value)
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" value "${value}")
  string(APPEND pairs "    \"${name}\", \"${value}\",\n")
endforeach()
# The file is left alone when nothing changed, so nothing is linked again.
file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
     "extern const char *const spar_build_stamp[];\nconst char *const spar_build_stamp[] = {\n@pairs@    0};\n")
